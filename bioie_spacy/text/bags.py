"""Bags of words as sparse rows, equal to scikit-learn's, which takes over a second to import."""

from collections.abc import Iterable, Iterator, Sequence

import numpy
from murmurhash.mrmr import hash_unicode
from scipy import sparse


def ngrams(words: Sequence[str], most: int) -> Iterator[str]:
    for size in range(1, most + 1):
        yield from map(" ".join, zip(*(words[i:] for i in range(size)), strict=False))


def count_columns(rows: Sequence[Sequence[int] | numpy.ndarray], width: int) -> sparse.csr_matrix:
    """How often each row names each column."""
    ends = numpy.cumsum([0, *map(len, rows)])
    columns = numpy.concatenate([[], *rows]).astype("int64")
    ones = numpy.ones(len(columns), "float32")
    counts = sparse.csr_matrix((ones, columns, ends), (len(rows), width))
    counts.sum_duplicates()
    return counts


def hash_columns(features: Iterable[str], width: int) -> numpy.ndarray:
    return abs(numpy.fromiter(map(hash_unicode, features), "int64")) % width


def tfidf(counts: sparse.csr_matrix, idf: numpy.ndarray) -> sparse.csr_matrix:
    """Rows of length 1, in which a count weighs its logarithm plus 1, times its column's `idf`."""
    weights = (numpy.log(counts.data) + 1) * idf[counts.indices]
    rows = numpy.arange(counts.shape[0]).repeat(numpy.diff(counts.indptr))
    weights /= numpy.sqrt(numpy.bincount(rows, weights**2))[rows]
    return sparse.csr_matrix((weights, counts.indices, counts.indptr), counts.shape)
