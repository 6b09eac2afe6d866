"""The words that a report is classified by, and their TF-IDF."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from ..text import bags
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


def fit_tfidf(texts: Iterable[str], *, ngrams: int, max_terms: int, min_df: int) -> dict[str, Any]:
    """The terms and their weights as plain values, which need no pickle."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    fitted = TfidfVectorizer(
        analyzer=lambda text: bags.ngrams(text.split(), ngrams),
        max_features=max_terms,
        min_df=min_df,
        dtype=numpy.float32,
    ).fit(texts)
    return {"ngrams": ngrams, "terms": fitted.get_feature_names_out().tolist(), "idf": fitted.idf_}


def load_tfidf(saved: dict[str, Any]) -> Callable[[Iterable[str]], Any]:
    """A function from texts to their sparse rows."""
    columns = {term: i for i, term in enumerate(saved["terms"])}
    idf = numpy.array(saved["idf"], "float32")

    def transform(texts: Iterable[str]) -> Any:
        terms = (bags.ngrams(text.split(), saved["ngrams"]) for text in texts)
        rows = [[columns[term] for term in own if term in columns] for own in terms]
        return bags.tfidf(bags.count_columns(rows, len(columns)), idf)

    return transform
