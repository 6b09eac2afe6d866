"""The `bioie_genre` component."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.genre import LITERATURE, PATHOLOGY, get_genre, has_genre, set_genre
from ..reports.text import without_codes
from ..text.bags import count_columns, hash_columns, ngrams, tfidf
from ..training.reader import read_gold
from ..training.regression import fit_regression
from .stateful import Tables

MAX_CHARACTERS = 6000
COLUMNS = 2**17
WORD = re.compile(r"[^\W\d_]{2,}|:")


class GenreDetector(Tables, Pipe):
    """Tells pathology reports from all other text, by a logistic regression on their words."""

    def __init__(self, name: str, *, default: str) -> None:
        """`default` is every Doc's genre until the detector has been fitted."""
        self.name = name
        self.default = default
        self.weights = numpy.zeros(COLUMNS, "float32")
        self.bias = 0.0

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        corpora: list[str] = [],  # noqa: B006
    ) -> None:
        """Fit to the gold Docs of `corpora`, and to excerpts, so that short texts are known too."""
        gold = (doc for corpus in corpora for doc in read_gold(nlp or Language(), Path(corpus)))
        rng = random.Random(0)
        rows = [
            (text, get_genre(doc) == PATHOLOGY) for doc in gold for text in excerpts(doc.text, rng)
        ]
        if rows:
            texts, is_report = zip(*rows, strict=True)
            counts = count_columns([*map(columns_of, texts)], COLUMNS)
            features = tfidf(counts, numpy.ones(COLUMNS))
            fitted = fit_regression(features, is_report, C=20, solver="liblinear")
            self.weights, self.bias = fitted[:-1], float(fitted[-1])

    def __call__(self, doc: Doc) -> Doc:
        if not has_genre(doc) and not self.bias:
            set_genre(doc, self.default)
        elif not has_genre(doc):
            weights = self.weights[columns_of(doc.text[:MAX_CHARACTERS])]
            # The bias alone must not make a report of a text with no known word.
            is_report = weights.sum() / max(len(weights), 1) ** 0.5 + min(self.bias, 0) > 0
            set_genre(doc, PATHOLOGY if is_report else LITERATURE)
        return doc

    def get_tables(self) -> dict[str, Any]:
        return {"weights": self.weights.astype("float16"), "bias": self.bias}

    def set_tables(self, tables: dict[str, Any]) -> None:
        self.weights, self.bias = tables["weights"].astype("float32"), tables["bias"]


def columns_of(text: str) -> numpy.ndarray:
    """Those of the text's words and pairs of words, each once."""
    return numpy.unique(hash_columns(ngrams(WORD.findall(without_codes(text)), 2), COLUMNS))


def excerpts(text: str, rng: random.Random) -> Iterator[str]:
    yield text[:MAX_CHARACTERS]
    words = text.split()
    for size in (8, 16, 40):
        if len(words) > 2 * size:
            start = rng.randrange(len(words) - size)
            yield " ".join(words[start : start + size])
