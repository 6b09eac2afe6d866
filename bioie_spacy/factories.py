"""The component factories.

spaCy imports this module for every pipeline that anyone loads, so the components themselves are
imported only when one is made. A component with a `genre` passes over the Docs of any other.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline.dep_parser import DEFAULT_PARSER_MODEL
from thinc.api import Model

from .text.sentences import set_sentences

EMBEDDED_ENCODER = {
    "@architectures": "bioie.EmbeddedEncoder.v1",
    "encoder": {
        "@architectures": "bioie.Encoder.v1",
        "name": "sentence-transformers/all-MiniLM-L6-v2",
    },
}


def score_weights(key: str) -> dict[str, float | None]:
    weights = {"f": 1.0, "p": 0.0, "r": 0.0, "per_type": None}
    return {f"spans_{key}_{name}": weight for name, weight in weights.items()}


Language.component("bioie_sentences", assigns=["token.is_sent_start"], func=set_sentences)


@Language.factory(
    "bioie_parser",
    assigns=["token.dep", "token.head"],
    default_config={
        "model": DEFAULT_PARSER_MODEL,
        "min_action_freq": 30,
        "scorer": {"@scorers": "spacy.parser_scorer.v1"},
        "genre": None,
    },
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5},
)
def make_parser(
    nlp: Language,
    name: str,
    model: Model,
    min_action_freq: int,
    scorer: Callable | None,
    genre: str | None,
) -> Any:
    from .components.parser import WordParser

    return WordParser(
        nlp.vocab, model, name, min_action_freq=min_action_freq, scorer=scorer
    ).only_for(genre)


@Language.factory(
    "bioie_encoder",
    assigns=["doc._.trf_data"],
    default_config={
        "model": EMBEDDED_ENCODER["encoder"],
        "set_extra_annotations": {
            "@annotation_setters": "spacy-transformers.null_annotation_setter.v1"
        },
        "max_batch_items": 4096,
    },
)
def make_encoder(
    nlp: Language, name: str, model: Model, set_extra_annotations: Callable, max_batch_items: int
) -> Any:
    from .components.encoder import Encoder

    return Encoder(
        nlp.vocab, model, set_extra_annotations, name=name, max_batch_items=max_batch_items
    )


@Language.factory(
    "bioie_mentions",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "model": {"@architectures": "bioie.MentionTagger.v1", "tok2vec": EMBEDDED_ENCODER},
        "threshold": 0.4,
        "scorer": {"@scorers": "bioie.mention_scorer.v1"},
        "genre": None,
    },
    default_score_weights=score_weights("entities"),
)
def make_mentions(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    scorer: Callable | None,
    genre: str | None,
) -> Any:
    from .components.mentions import MentionTagger

    return MentionTagger(nlp.vocab, model, name, threshold=threshold, scorer=scorer).only_for(genre)


@Language.factory(
    "bioie_relation",
    assigns=["doc._.relations"],
    default_config={
        "model": {"@architectures": "bioie.RelationModel.v1", "tok2vec": EMBEDDED_ENCODER},
        "candidates": {"@misc": "bioie.Candidates.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "bioie.relation_scorer.v1"},
        "genre": None,
    },
    default_score_weights=score_weights("relations"),
)
def make_relation(
    nlp: Language,
    name: str,
    model: Model,
    candidates: Callable,
    threshold: float,
    scorer: Callable | None,
    genre: str | None,
) -> Any:
    from .components.relation import RelationExtractor

    return RelationExtractor(
        nlp.vocab, model, name, candidates=candidates, threshold=threshold, scorer=scorer
    ).only_for(genre)


@Language.factory(
    "bioie_linker",
    assigns=["token.ent_kb_id"],
    default_config={"min_similarity": {"DISEASE": 0.78}, "symbol_labels": ["GENE"]},
)
def make_linker(
    nlp: Language, name: str, min_similarity: dict[str, float], symbol_labels: list[str]
) -> Any:
    from .components.linker import Linker

    return Linker(name, min_similarity=min_similarity, symbol_labels=symbol_labels)


@Language.factory(
    "bioie_terms", assigns=["doc.ents"], default_config={"endings": {}, "heads": [], "genre": None}
)
def make_terms(
    nlp: Language, name: str, endings: dict[str, list[str]], heads: list[str], genre: str | None
) -> Any:
    from .components.terms import TermMarker

    return TermMarker(name, endings=endings, heads=heads).only_for(genre)


@Language.factory("bioie_genre", assigns=["doc._.genre"], default_config={"default": "literature"})
def make_genre(nlp: Language, name: str, default: str) -> Any:
    from .components.genre import GenreDetector

    return GenreDetector(name, default=default)


@Language.factory(
    "bioie_findings",
    assigns=["doc._.findings", "doc._.flags"],
    default_config={
        "model": {"@architectures": "bioie.FindingModel.v1", "tok2vec": EMBEDDED_ENCODER},
        "threshold": 0.35,
        "scorer": {"@scorers": "bioie.finding_scorer.v1"},
        "genre": None,
    },
    default_score_weights={"findings_f": 1.0, "findings_per_type": None},
)
def make_findings(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    scorer: Callable | None,
    genre: str | None,
) -> Any:
    from .components.findings import FindingExtractor

    return FindingExtractor(nlp.vocab, model, name, threshold=threshold, scorer=scorer).only_for(
        genre
    )


@Language.factory(
    "bioie_textcat",
    assigns=["doc.cats"],
    default_config={
        "model": {"@architectures": "bioie.ReportClassifier.v1"},
        "min_score": 0.9,
        "scorer": {"@scorers": "spacy.textcat_scorer.v2"},
        "genre": None,
    },
    default_score_weights={"cats_micro_f": 1.0, "cats_macro_f": 0.0},
)
def make_textcat(
    nlp: Language,
    name: str,
    model: Model,
    min_score: float,
    scorer: Callable | None,
    genre: str | None,
) -> Any:
    from .components.cancer_type import CancerTypeCategorizer

    component = CancerTypeCategorizer(nlp.vocab, model, name, threshold=0.0, scorer=scorer)
    component.min_score = min_score
    return component.only_for(genre)
