"""The `bioie_parser` component."""

from collections.abc import Iterable
from typing import Any

import numpy
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from .gate import Gated

# The parser holds about 4 KB for each token of a batch.
BATCH_TOKENS = 4000
# From so many Docs of like length on, steps in Python are faster than spaCy's compiled loop, which
# takes Python's lock about a hundred times for each word.
MANY = 8


class WordParser(Gated, DependencyParser):
    """spaCy's parser, blind to white space, so that wrapping a text's lines changes no arc."""

    def annotate(self, docs: list[Doc], batch_size: int) -> None:
        for batch in minibatch_by_words(sorted(docs, key=len), BATCH_TOKENS):
            super().annotate(batch, 4 * len(batch))  # spaCy parses a quarter at a time.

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

    def predict(self, docs: Iterable[Doc]) -> tuple[list[Doc], Any]:
        copies = [without_space(doc) for doc in docs]
        return copies, super().predict(copies)

    def set_annotations(self, docs: Iterable[Doc], predictions: tuple[list[Doc], Any]) -> None:
        copies, states = predictions
        super().set_annotations(copies, states)
        for doc, copy in zip(docs, copies, strict=True):
            if copy is not doc:
                copy_arcs(copy, doc)


def without_space(doc: Doc) -> Doc:
    words = [token for token in doc if not token.is_space]
    if len(words) in (0, len(doc)):
        return doc
    starts: list[Any] = [True, *(word.is_sent_start for word in words[1:])]
    copy = Doc(doc.vocab, words=[word.text for word in words], sent_starts=starts)
    norms: Any = numpy.array([word.norm for word in words], "uint64")
    return copy.from_array("NORM", norms)


def copy_arcs(parsed: Doc, doc: Doc) -> None:
    """White space hangs from the word before it or, at the very start, from the first word."""
    is_word = doc.to_array("IS_SPACE") == 0
    words = numpy.flatnonzero(is_word)
    heads = words[(is_word.cumsum() - 1).clip(min=0)]
    heads[words] = words[[token.head.i for token in parsed]]
    labels = numpy.full(len(doc), doc.vocab.strings.add("dep"), "uint64")
    labels[words] = parsed.to_array("DEP")
    offsets = (heads - numpy.arange(len(doc))).astype("uint64")
    arcs: Any = numpy.column_stack([offsets, labels])
    doc.from_array(["HEAD", "DEP"], arcs)
