"""The `bioie_parser` component."""

from collections.abc import Iterable
from typing import Any

import numpy
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc

from .gate import Gated


class WordParser(Gated, DependencyParser):
    """spaCy's parser, blind to white space, so that wrapping a text's lines changes no arc."""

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
