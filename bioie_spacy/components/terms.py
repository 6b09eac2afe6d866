"""The `bioie_terms` component."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.util import filter_spans

from ..annotations.mentions import SPANS_KEY
from ..linking.vocabulary import read_names
from ..text.gazetteer import find_names, hash_names
from .gate import Gated
from .stateful import Tables

MODIFIERS = frozenset(["acomp", "amod", "compound", "nmod", "npadvmod"])


class TermMarker(Gated, Tables, Pipe):
    """Sets listed terms as `doc.ents`, which `bioie_mentions` keeps beside what it finds.

    It serves for kinds of mention that the training corpora leave unmarked. A term that only
    modifies another word ("analgesic effect", "insulin resistance") is left alone, unless that word
    is among `heads` ("opioid-induced", "insulin therapy"). A term that is listed in the plural
    names a class. Its singular mostly describes a member ("captopril, an ACE inhibitor"), and is
    marked only before one of `heads`.
    """

    one_by_one = True

    def __init__(self, name: str, *, endings: dict[str, list[str]], heads: list[str]) -> None:
        """`endings` gives, by label, the ends of words that are terms without being listed."""
        self.name = name
        self.endings = {label: tuple(ends) for label, ends in endings.items()}
        self.heads = frozenset(heads)
        self.names: dict[str, list[numpy.ndarray]] = {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        vocabulary: Path | None = None,
    ) -> None:
        names = read_names(vocabulary) if vocabulary else {}
        self.names = {
            label: [hash_names(n for n in listed if n.endswith("s") == s) for s in (True, False)]
            for label, listed in names.items()
        }

    def __call__(self, doc: Doc) -> Doc:
        if SPANS_KEY not in doc.spans and self.is_own(doc):
            terms = [span for span in self.find(doc) if not any(word.ent_type for word in span)]
            doc.set_ents(filter_spans(terms), default="unmodified")
        return doc

    def find(self, doc: Doc) -> Iterator[Span]:
        words = [token for token in doc if not token.is_space]
        texts = [word.text for word in words]
        for label, lists in self.names.items():
            for is_class, matches in zip((True, False), find_names(texts, lists), strict=True):
                for match in matches:
                    if self.is_term(words, match, is_class):
                        yield Span(doc, words[match[0]].i, words[match[-1]].i + 1, label)
        for label, endings in self.endings.items():
            for word, text in zip(words, texts, strict=True):
                if text.isalpha() and len(text) > 6 and text.lower().endswith(endings):
                    yield Span(doc, word.i, word.i + 1, label)

    def is_term(self, words: list[Token], match: range, is_class: bool) -> bool:
        def text_at(i: int) -> str:
            return words[i].lower_ if 0 <= i < len(words) else ""

        # Names are matched whatever stands between their words.
        if text_at(match.start - 1) == "-" or any(text_at(i) in ".,;:" for i in match):
            return False
        joined = text_at(match.stop) == "-"
        if text_at(match.stop + joined) in self.heads:
            return True
        last = words[match[-1]]
        return last.lower_.endswith("s") if is_class else not (joined or last.dep_ in MODIFIERS)

    def get_tables(self) -> dict[str, Any]:
        return {"names": self.names}

    def set_tables(self, tables: dict[str, Any]) -> None:
        self.names = tables["names"]
