"""The component factories.

spaCy imports this module for every pipeline that anyone loads, so the components themselves are
imported only when one is made.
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
    },
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5},
)
def make_parser(
    nlp: Language, name: str, model: Model, min_action_freq: int, scorer: Callable | None
) -> Any:
    from .components.parser import WordParser

    return WordParser(nlp.vocab, model, name, min_action_freq=min_action_freq, scorer=scorer)


@Language.factory(
    "bioie_mentions",
    assigns=["doc.spans", "doc.ents"],
    default_config={
        "model": {"@architectures": "bioie.MentionTagger.v1", "tok2vec": EMBEDDED_ENCODER},
        "threshold": 0.4,
        "scorer": {"@scorers": "bioie.mention_scorer.v1"},
    },
    default_score_weights=score_weights("entities"),
)
def make_mentions(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Any:
    from .components.mentions import MentionTagger

    return MentionTagger(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "bioie_relation",
    assigns=["doc._.relations"],
    default_config={
        "model": {"@architectures": "bioie.RelationModel.v1", "tok2vec": EMBEDDED_ENCODER},
        "candidates": {"@misc": "bioie.Candidates.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "bioie.relation_scorer.v1"},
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
) -> Any:
    from .components.relation import RelationExtractor

    return RelationExtractor(
        nlp.vocab, model, name, candidates=candidates, threshold=threshold, scorer=scorer
    )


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


@Language.factory("bioie_terms", assigns=["doc.ents"], default_config={"endings": {}, "heads": []})
def make_terms(nlp: Language, name: str, endings: dict[str, list[str]], heads: list[str]) -> Any:
    from .components.terms import TermMarker

    return TermMarker(name, endings=endings, heads=heads)
