"""The `bioie_relation` component."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, compress, islice
from pathlib import Path
from typing import Any

import numpy
import torch
from scipy.special import expit, logsumexp, softmax
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy, xp2torch

from ..annotations.mentions import get_mentions, has_mentions, set_mentions
from ..annotations.relations import Relation, get_relations, set_relations
from ..linking.vocabulary import read_vocabulary
from ..models.wrapper import backprop_nothing, get_shim, initialize_network
from ..relations.batches import Item, make_batches, network_sizes
from ..relations.candidates import Argument, Candidate, Mention, Suggester
from ..relations.concepts import ConceptFeatures
from ..relations.cue_words import describe_cues
from ..relations.cues import HOPELESS, OUT_OF_REACH, SURE, Cues
from ..relations.graphs import Sentence, WordGraphs, build_graphs
from ..relations.knowledge import Knowledge
from ..relations.layout import Layout
from ..relations.schema import LabelSchema, infer_schema
from ..relations.scores import UNCALIBRATED, probability
from ..relations.targets import get_targets
from ..relations.windows import WindowFeatures
from .gate import Gated
from .stateful import StatefulPipe, Tables


class RelationExtractor(Gated, StatefulPipe):
    """Finds relations between the mentions on a Doc, and writes them to `doc._.relations`."""

    one_by_one = True

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "bioie_relation",
        *,
        candidates: Suggester,
        threshold: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, schema={}, calibration={})
        self.suggest = candidates
        self.threshold = threshold
        self.scorer = scorer
        self.graphs = WordGraphs()
        self.knowledge = Knowledge()
        self.cues = Cues()

    @property
    def schema(self) -> dict[str, LabelSchema]:
        return self.cfg["schema"]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.schema)

    @property
    def label_data(self) -> dict[str, LabelSchema]:
        return self.schema

    @property
    def kinds(self) -> list[list[str]]:
        """Each [level, head type, tail type] that some label joins."""
        kinds = {(s["level"], *types) for s in self.schema.values() for types in s["types"]}
        return sorted(map(list, kinds))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        vocabulary: Path | None = None,
        graphs: Path | None = None,
        graph_window: int = 10,
        graph_min_count: int = 4,
    ) -> None:
        """Take the labels from the gold Docs, and a hierarchy of concepts from `vocabulary`.

        The graphs are counted over the gold Docs too, unless `graphs` names the folder of another
        `bioie_relation` component, whose graphs, pair counts and hierarchy are then taken.
        """
        validate_get_examples(get_examples, "RelationExtractor.initialize")
        gold = list(dict.fromkeys(example.reference for example in get_examples()))
        self.cfg["schema"] = labels or infer_schema(r for doc in gold for r in get_relations(doc))
        if not self.schema:
            raise ValueError(
                f"[{self.name}] The training data has no relations. Set doc._.relations on the "
                "gold Docs, and save them in a DocBin with store_user_data=True."
            )
        self.check_candidates(gold)
        self.cfg["graphs"] = {"window": graph_window, "min_count": graph_min_count}
        if graphs:
            Tables.from_disk(self, graphs)
            self.cues = Cues()  # They were fitted to another network.
        else:
            concepts = read_vocabulary(vocabulary) if vocabulary else []
            self.knowledge = Knowledge({c.id: c.broader for c in concepts if c.id and c.broader})
            self.count_corpus(gold)
        sample = list(islice(filter(len, gold), 10))
        initialize_network(self.model, sample, labels=len(self.labels), **network_sizes(self.kinds))

    def check_candidates(self, gold: list[Doc]) -> None:
        for doc in filter(len, gold):
            if 1 in get_targets(doc, self.suggest(Layout(doc), self.schema), self.labels):
                return
        raise ValueError(
            f"[{self.name}] No relation of the training data is among the candidates. Mentions "
            "must share a sentence, and concepts stand within max_distance words. For relations "
            'across sentences, give them the level "concept".'
        )

    def count_corpus(self, gold: Iterable[Doc], *, similarity: float | None = None) -> None:
        """Count the word graphs and the concept pairs over gold Docs.

        The semantic graph takes a trained network. It is counted only with a `similarity`, the
        cosine above which two states are alike, and the Docs must then be ready for the model.
        """
        self.knowledge = Knowledge(self.knowledge.broader)
        sentences: list[Sentence] = []
        for doc in filter(len, gold):
            layout = Layout(doc)
            sentences += self.describe_sentences(layout, similarity)
            pairs = [c for c in self.suggest(layout, self.schema) if c.level == "concept"]
            rows = zip(pairs, get_targets(doc, pairs, self.labels), strict=True)
            known = [(c, row) for c, row in rows if not numpy.isnan(row).all()]
            self.knowledge.observe(doc, [(c.head.id, c.tail.id, 1 in row) for c, row in known])
        self.graphs = build_graphs(sentences, **self.cfg["graphs"])

    def describe_sentences(self, layout: Layout, similarity: float | None) -> Iterator[Sentence]:
        if similarity is not None:
            shim = get_shim(self.model)
            (array,) = self.model.get_ref("tok2vec").predict([layout.doc])
            vectors = xp2torch(array, device=shim.device)[layout.tokens]
        for start, end in layout.segments:
            sentence = Sentence(layout.lower[start:end], layout.arcs(start, end))
            if similarity is not None:
                with torch.no_grad():
                    states = shim.network.eval().states(vectors[start:end])
                unit = torch.nn.functional.normalize(states)
                sentence.alike = (unit @ unit.T > similarity).cpu().numpy()
            yield sentence

    def describe(self, doc: Doc, first_row: int = 0) -> list[Item]:
        """The Doc's candidates, with their features."""
        layout = Layout(doc)
        candidates = self.suggest(layout, self.schema)
        if not candidates:
            return []
        graph_names = self.model.attrs["graphs"]
        if "dependency" in graph_names and not doc.has_annotation("DEP"):
            raise ValueError(
                f"[{self.name}] The Doc has no parse. Put a parser before this component (and in "
                "annotating_components), or take 'dependency' out of the model's graphs."
            )
        windows = WindowFeatures(layout, self.graphs, graph_names)
        concepts = ConceptFeatures(doc, len(layout.sentences), candidates, self.knowledge)
        return [Item(candidate, windows, concepts, first_row) for candidate in candidates]

    def predict(self, docs: Iterable[Doc]) -> list[list[Relation]]:
        """One Doc at a time, so that no result depends on the rest of the batch."""
        return [self.knowledge.most_specific(list(self.find(doc))) for doc in docs]

    def find(self, doc: Doc) -> Iterator[Relation]:
        if not self.schema:
            raise ValueError(f"[{self.name}] The component is untrained. Call nlp.initialize().")
        items, opinions = self.consult_cues(self.describe(doc))
        if not items:
            return
        labels = self.labels
        logits = self.weigh(doc, items)
        scores = self.score_items(items, logsumexp(logits, axis=1), opinions)
        for row, (item, by_label) in enumerate(zip(items, scores.tolist(), strict=True)):
            for column, (label, score) in enumerate(zip(labels, by_label, strict=True)):
                if score >= self.threshold and label in item.candidate.labels:
                    support = logits[row, : len(item.candidate.pairs), column]
                    yield self.make_relation(item, label, score, support)

    def score_items(
        self, items: list[Item], network: numpy.ndarray, opinions: numpy.ndarray
    ) -> numpy.ndarray:
        """The logits of the network and of the regression give scores, all (items, labels)."""
        candidates = [item.candidate for item in items]
        certainty = numpy.array([[(c.head.score, c.tail.score)] for c in candidates])
        scores = numpy.empty(network.shape)
        for level in {candidate.level for candidate in candidates}:
            own = numpy.array([candidate.level == level for candidate in candidates])
            logits = self.cues.mix(level, network[own], opinions[own])
            calibration = self.cfg["calibration"].get(level, UNCALIBRATED)
            scores[own] = probability(logits, certainty[own], calibration)
        return scores.round(3)

    def weigh(self, doc: Doc, items: list[Item]) -> numpy.ndarray:
        """The network's logits: (items, pairs of mentions, labels)."""
        return to_numpy(self.model.predict(([doc], make_batches(items, self.kinds))))

    def consult_cues(self, items: list[Item]) -> tuple[list[Item], numpy.ndarray]:
        """The items that are worth the network's time, with the regression's logits for them."""
        if not (items and self.cues.mixtures):
            return items, numpy.zeros((len(items), len(self.labels)))
        opinions = self.cues.logits(describe_cues(items))
        at_best = self.score_items(items, numpy.full_like(opinions, SURE), opinions)
        allows = cache(lambda labels: numpy.array([label in labels for label in self.labels]))
        allowed = numpy.array([allows(item.candidate.labels) for item in items])
        hopeful = (allowed & (opinions > HOPELESS)).any(1)
        hopeful &= (allowed & (at_best >= min(self.threshold, OUT_OF_REACH))).any(1)
        hopeful |= [item.candidate.level not in self.cues.mixtures for item in items]
        return list(compress(items, hopeful)), opinions[hopeful]

    def make_relation(self, item: Item, label: str, score: float, support: Any) -> Relation:
        """`support` holds the logit of each of the candidate's pairs of mentions."""

        def best_first(argument: Argument, best: Mention) -> tuple:
            return tuple(m.span for m in sorted(argument.mentions, key=lambda m: m is not best))

        candidate: Candidate = item.candidate
        head, tail = candidate.pairs[support.argmax()]
        # Evidence is the best pair, and any other within a sentence that is half as good.
        strong = numpy.flatnonzero(support >= support.max() - numpy.log(2))
        others = [candidate.pairs[i] for i in strong]
        sentences = {head.sentence, tail.sentence}
        sentences |= {a.sentence for a, b in others if a.sentence == b.sentence}
        return Relation(
            label,
            best_first(candidate.head, head),
            best_first(candidate.tail, tail),
            candidate.head.id,
            candidate.tail.id,
            score=score,
            evidence=tuple(map(item.windows.layout.sentence, sorted(sentences))),
            level=candidate.level,
            directed=self.schema[label]["directed"],
        )

    def set_annotations(self, docs: Iterable[Doc], relations: list[list[Relation]]) -> None:
        for doc, found in zip(docs, relations, strict=True):
            set_relations(doc, found)

    def learn(self, examples: list[Example]) -> float:
        docs = [example.predicted for example in examples]
        items, targets = [], []
        for example, first_row in zip(
            examples, accumulate(map(len, docs), initial=0), strict=False
        ):
            found = self.describe(with_mentions(example), first_row)
            rows = get_targets(example.reference, [item.candidate for item in found], self.labels)
            annotated = numpy.flatnonzero(~numpy.isnan(rows).all(axis=1))
            items += [found[i] for i in annotated]
            targets.append(rows[annotated])
        if items:
            logits, backprop = self.model.begin_update((docs, make_batches(items, self.kinds)))
            loss, gradient = pooled_loss(to_numpy(logits), numpy.concatenate(targets))
            backprop(self.model.ops.asarray(gradient / len(docs)))
            return loss / len(docs)
        backprop_nothing(self.model, docs)
        return 0.0

    def get_tables(self) -> dict[str, Any]:
        return {
            "graphs": vars(self.graphs),
            "knowledge": vars(self.knowledge),
            "cues": vars(self.cues),
        }

    def set_tables(self, tables: dict[str, Any]) -> None:
        self.graphs = WordGraphs(**tables["graphs"])
        self.knowledge = Knowledge(**tables["knowledge"])
        self.cues = Cues(**tables.get("cues", {}))


def with_mentions(example: Example) -> Doc:
    """The predicted Doc or, if nothing has looked for its mentions, a copy with the gold ones."""
    if has_mentions(example.predicted):
        return example.predicted
    doc = example.predicted.copy()
    spans = [
        doc.char_span(gold.start_char, gold.end_char, gold.label_, gold.kb_id_)
        for gold in get_mentions(example.reference)
    ]
    set_mentions(doc, [span for span in spans if span is not None])
    return doc


def pooled_loss(logits: numpy.ndarray, targets: numpy.ndarray) -> tuple[float, numpy.ndarray]:
    """Binary cross-entropy of the log-sum-exp over pairs of mentions (Verga et al. 2018)."""
    pooled = logsumexp(logits, axis=1)
    loss = numpy.nansum(numpy.logaddexp(0, pooled) - targets * pooled)
    d_pooled = numpy.nan_to_num(expit(pooled) - targets)
    return float(loss), (d_pooled[:, None] * softmax(logits, axis=1)).astype("float32")
