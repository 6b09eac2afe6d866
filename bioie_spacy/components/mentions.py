"""The `bioie_mentions` component."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy
import torch
from scipy.special import log_softmax, softmax
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.training import Example, validate_get_examples
from spacy.util import filter_spans
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..annotations.mentions import SPANS_KEY, get_mentions, set_mentions
from ..annotations.scope import get_scope
from ..linking.vocabulary import read_names
from ..models.wrapper import backprop_nothing, initialize_network
from ..networks.mentions import BEGIN, INSIDE, LAST, OUTSIDE, TAGS, UNIT, WordBatch
from ..text.gazetteer import find_names, hash_names
from .gate import Gated
from .stateful import StatefulPipe

SHAPES = 251
UNKNOWN = -1
MAX_SCORE = 0.999  # A score of 1 is left to the mentions that a user gives.
Scored = list[tuple[Span, float]]


class MentionTagger(Gated, StatefulPipe):
    """Writes mentions, which may nest, to `doc.spans["entities"]`, unless that is already set."""

    one_by_one = True

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "bioie_mentions",
        *,
        threshold: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, labels=[])
        self.threshold = threshold
        self.scorer = scorer
        self.gazetteers: dict[str, numpy.ndarray] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        vocabulary: Path | None = None,
    ) -> None:
        """The network is told which words are among the names of `vocabulary`.

        Names known only from `usage` are left out: in training they would never be wrong.
        """
        validate_get_examples(get_examples, "MentionTagger.initialize")
        gold = [example.reference for example in get_examples()]
        self.cfg["labels"] = labels or sorted({m.label_ for doc in gold for m in get_mentions(doc)})
        if not self.labels:
            raise ValueError(f'[{self.name}] The training data has no doc.spans["{SPANS_KEY}"].')
        names = read_names(vocabulary) if vocabulary else {}
        self.gazetteers = {label: hash_names(names[label]) for label in sorted(names)}
        sizes = [SHAPES, 4, *[TAGS] * len(self.gazetteers)]
        sample = list(islice(filter(len, gold), 10))
        initialize_network(self.model, sample, labels=len(self.labels), feature_sizes=sizes)

    def describe(self, words: list[Token], first_row: int = 0) -> WordBatch:
        """Letter case and spacing, which an uncased encoder can't see, and the listed names."""
        joined = [a.idx + len(a) == b.idx for a, b in zip(words, words[1:], strict=False)]
        columns = [
            [zlib.crc32(word.shape_.encode()) % SHAPES for word in words],
            [a + 2 * b for a, b in zip([False, *joined], [*joined, False], strict=True)],
        ]
        for matches in find_names([word.text for word in words], self.gazetteers.values()):
            columns.append(to_tags(matches, len(words)).tolist())
        return WordBatch(torch.tensor([first_row + w.i for w in words]), torch.tensor(columns).T)

    def predict(self, docs: Iterable[Doc]) -> list[Scored | None]:
        return [None if SPANS_KEY in doc.spans else self.find(doc) for doc in docs]

    def find(self, doc: Doc) -> Scored:
        words = [token for token in doc if not token.is_space]
        if not words:
            return []
        logits = to_numpy(self.model.predict(([doc], iter([self.describe(words)]))))
        by_label = softmax(logits, axis=-1).transpose(1, 0, 2)
        found = [
            (Span(doc, words[places[0]].i, words[places[-1]].i + 1, label), score)
            for label, tags in zip(self.labels, by_label, strict=True)
            for places, score in from_tags(tags, self.threshold)
        ]
        return with_preset(found, doc.ents)

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Scored | None]) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            if found is not None:
                found = sorted(found, key=lambda item: (item[0].start, -item[0].end))
                set_mentions(
                    doc,
                    [span for span, _ in found],
                    [min(round(s, 3), MAX_SCORE) for _, s in found],
                )

    def learn(self, examples: list[Example]) -> float:
        docs = [example.predicted for example in examples]
        batches, targets = [], []
        for example, first_row in zip(
            examples, accumulate(map(len, docs), initial=0), strict=False
        ):
            if words := [token for token in example.predicted if not token.is_space]:
                batches.append(self.describe(words, first_row))
                targets.append(gold_tags(example.reference, words, self.labels))
        if batches:
            logits, backprop = self.model.begin_update((docs, iter(batches)))
            tags = numpy.concatenate(targets)[..., None]
            wanted = tags == numpy.arange(TAGS)
            log_scores = log_softmax(to_numpy(logits), axis=-1)
            gradient = (numpy.exp(log_scores) - wanted) * (tags != UNKNOWN) / len(docs)
            backprop(self.model.ops.asarray(gradient.astype("float32")))
            return -float(log_scores[wanted].sum()) / len(docs)
        backprop_nothing(self.model, docs)
        return 0.0

    def get_tables(self) -> dict[str, Any]:
        return {"gazetteers": self.gazetteers}

    def set_tables(self, tables: dict[str, Any]) -> None:
        self.gazetteers = tables["gazetteers"]


def with_preset(found: Scored, preset: Iterable[Span]) -> Scored:
    """Add the `doc.ents` that a rule has set. Of one label's overlaps, the longest wins."""
    scores = dict.fromkeys(preset, MAX_SCORE) | dict(found)
    by_label = defaultdict(list)
    for span in scores:
        by_label[span.label_].append(span)
    return [(span, scores[span]) for spans in by_label.values() for span in filter_spans(spans)]


def to_tags(mentions: Iterable[range], size: int) -> numpy.ndarray:
    """BILUO tags for `size` words. Of mentions that overlap, the longest is kept."""
    tags = numpy.full(size, OUTSIDE)
    for words in sorted(mentions, key=len, reverse=True):
        if words and not tags[words.start : words.stop].any():
            tags[words] = [BEGIN, *[INSIDE] * (len(words) - 2), LAST] if words[1:] else UNIT
    return tags


def from_tags(scores: numpy.ndarray, threshold: float) -> Iterator[tuple[range, float]]:
    """Mentions from tag probabilities (words, TAGS). A mention is as likely as its weakest tag."""
    units = numpy.flatnonzero(scores[:, UNIT] >= threshold)
    options = [(float(scores[i, UNIT]), range(i, i + 1)) for i in units]
    for start in numpy.flatnonzero(scores[:, BEGIN] >= threshold):
        weakest = scores[start, BEGIN]
        for i in range(start + 1, len(scores)):
            if scores[i, LAST] >= threshold:
                options.append((float(min(weakest, scores[i, LAST])), range(start, i + 1)))
            if (weakest := min(weakest, scores[i, INSIDE])) < threshold:
                break
    taken = numpy.zeros(len(scores), bool)
    for score, words in sorted(options, key=lambda option: -option[0]):
        if not taken[words].any():
            taken[words] = True
            yield words, score


def gold_tags(gold: Doc, words: list[Token], labels: Sequence[str]) -> numpy.ndarray:
    """(words, labels). UNKNOWN outside the corpus's scope, and where a mention cuts a word."""
    starts = numpy.array([word.idx for word in words])
    ends = starts + [len(word) for word in words]
    mentions, scope = get_mentions(gold), get_scope(gold)
    tags = numpy.full((len(words), len(labels)), UNKNOWN)
    for column, label in enumerate(labels):
        if scope.has_entity(label):
            covered = {
                m: range(ends.searchsorted(m.start_char, "right"), starts.searchsorted(m.end_char))
                for m in mentions
                if m.label_ == label
            }
            tags[:, column] = to_tags(covered.values(), len(words))
            for m, found in covered.items():
                if found and (starts[found[0]] < m.start_char or ends[found[-1]] > m.end_char):
                    tags[found, column] = UNKNOWN
    return tags
