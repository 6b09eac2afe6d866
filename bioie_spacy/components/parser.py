"""The `bioie_parser` component."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import numpy
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from .gate import Gated

# The parser holds about 10 KB for each token of a batch.
BATCH_TOKENS = 4000
PART_WORDS = 200
# From so many Docs of like length on, steps in Python are faster than spaCy's compiled loop, which
# takes Python's lock about a hundred times for each word.
MANY = 8
# The parts of each Doc, and the same parts in batches with their final states.
Predictions = tuple[list[list[Doc]], list[tuple[list[Doc], Any]]]


class WordParser(Gated, DependencyParser):
    """spaCy's parser, blind to white space, so that wrapping a text's lines changes no arc."""

    def annotate(self, docs: list[Doc], batch_size: int) -> None:
        super().annotate(docs, 4 * batch_size)  # spaCy gives `predict` a quarter at a time.

    def greedy_parse(self, docs: list[Doc], drop: float = 0.0) -> Any:
        is_small = sum(map(len, docs)) < MANY * max(map(len, docs))
        if is_small or any(doc.has_annotation("DEP") for doc in docs):
            return super().greedy_parse(docs, drop)
        states, scorer = self.moves.init_batch(docs), self.model.predict(docs)
        going = [state for state in states if not state.is_final()]
        while going:
            going = self.transition_states(going, scorer.predict(going))
        scorer.clear_memory()
        return states

    def predict(self, docs: Iterable[Doc]) -> Predictions:
        parts = [list(parts_of(doc)) for doc in docs]
        batches = minibatch_by_words(sorted(chain(*parts), key=len), BATCH_TOKENS)
        predict = super().predict
        return parts, [(batch, predict(batch)) for batch in batches]

    def set_annotations(self, docs: Iterable[Doc], predictions: Predictions) -> None:
        parts, batches = predictions
        for batch, states in batches:
            super().set_annotations(batch, states)
        for doc, own in zip(docs, parts, strict=True):
            if own[0] is not doc:
                copy_arcs(own, doc)


def parts_of(doc: Doc) -> Iterator[Doc]:
    """The Doc without white space. One that is longer than a batch is cut between sentences."""
    words = [token for token in doc if not token.is_space]
    cuts = [0]
    if len(words) > BATCH_TOKENS:
        for i, word in enumerate(words):
            if word.is_sent_start and i - cuts[-1] >= PART_WORDS:
                cuts.append(i)
    if len(cuts) == 1 and len(words) in (0, len(doc)):
        yield doc
        return
    for start, end in pairwise([*cuts, len(words)]):
        own = words[start:end]
        starts: list[Any] = [True, *(word.is_sent_start for word in own[1:])]
        part = Doc(doc.vocab, words=[word.text for word in own], sent_starts=starts)
        norms: Any = numpy.array([word.norm for word in own], "uint64")
        yield part.from_array("NORM", norms)


def copy_arcs(parts: list[Doc], doc: Doc) -> None:
    """White space hangs from the word before it or, at the very start, from the first word."""
    is_word = doc.to_array("IS_SPACE") == 0
    words = numpy.flatnonzero(is_word)
    heads = words[(is_word.cumsum() - 1).clip(min=0)]
    parsed = numpy.concatenate([part.to_array(["HEAD", "DEP"]) for part in parts])
    heads[words] = words[numpy.arange(len(words)) + parsed[:, 0].astype("int64")]
    labels = numpy.full(len(doc), doc.vocab.strings.add("dep"), "uint64")
    labels[words] = parsed[:, 1]
    offsets = (heads - numpy.arange(len(doc))).astype("uint64")
    arcs: Any = numpy.column_stack([offsets, labels])
    doc.from_array(["HEAD", "DEP"], arcs)
