"""The words that a report is classified by, and their TF-IDF."""

import re
from collections.abc import Iterable
from typing import Any

import numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.lang.en.stop_words import STOP_WORDS

from .text import mend, without_codes

# A size such as "3 x 2 x 1 cm" is one word. Other numbers, and signs, are none.
WORD = re.compile(
    r"(?<![\d.])\d{1,3}(?:\.\d+)?(?: ?x ?\d{1,3}(?:\.\d+)?){1,2} ?[cm]m\b|[^\W\d_]{2,}"
)


def read_words(text: str, *, stop_words: bool = True) -> list[re.Match[str]]:
    words = WORD.finditer(without_codes(text))
    return [word for word in words if stop_words or word[0] not in STOP_WORDS]


def spell(words: Iterable[re.Match[str]]) -> str:
    return " ".join(mend(word[0]) for word in words)


def make_vectoriser(ngrams: int, **settings: Any) -> TfidfVectorizer:
    return TfidfVectorizer(
        token_pattern=r"\S+",
        lowercase=False,
        ngram_range=(1, ngrams),
        sublinear_tf=True,
        dtype=numpy.float32,
        **settings,
    )


def fit_tfidf(texts: Iterable[str], *, ngrams: int, max_terms: int, min_df: int) -> dict[str, Any]:
    """A fitted vectoriser as plain values, which need no pickle."""
    fitted = make_vectoriser(ngrams, max_features=max_terms, min_df=min_df).fit(texts)
    terms = fitted.get_feature_names_out().tolist()
    return {"ngrams": ngrams, "terms": terms, "idf": fitted.idf_}


def load_tfidf(saved: dict[str, Any]) -> TfidfVectorizer:
    vectoriser = make_vectoriser(saved["ngrams"], vocabulary=saved["terms"])
    vectoriser.idf_ = numpy.array(saved["idf"])
    return vectoriser
