"""The three word graphs of BioIE, counted over a training corpus (after Liu et al. 2020).

Two words co-occur once for each sentence that holds both. Their edge weighs:

- semantic: the share of those sentences in which their BiLSTM states are alike;
- syntactic: the share in which a dependency joins them;
- sequential: their positive pointwise mutual information in a sliding window.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy
from scipy import sparse

CORPUS_GRAPHS = ["semantic", "syntactic", "sequential"]


@dataclass
class Sentence:
    words: numpy.ndarray  # (n,) hashes of the lower-case words
    arcs: numpy.ndarray  # (n, n) whether a dependency joins two words
    alike: numpy.ndarray | None = None  # (n, n) whether their states are alike


@dataclass
class WordGraphs:
    """`pairs` holds `a * len(words) + b` for the words of rank a < b, sorted."""

    words: numpy.ndarray = field(default_factory=lambda: numpy.zeros(0, "uint64"))
    pairs: numpy.ndarray = field(default_factory=lambda: numpy.zeros(0, "int64"))
    weights: numpy.ndarray = field(default_factory=lambda: numpy.zeros((0, 3), "float16"))

    def edges(self, words: numpy.ndarray) -> numpy.ndarray:
        """The weights among `words` in each of the graphs: (3, n, n)."""
        edges = numpy.zeros((len(CORPUS_GRAPHS), len(words), len(words)), "float32")
        ranks = find(self.words, words)
        a, b = numpy.nonzero((ranks[:, None] >= 0) & (ranks[:, None] < ranks))
        rows = find(self.pairs, ranks[a] * len(self.words) + ranks[b])
        known = rows >= 0
        edges[:, a[known], b[known]] = self.weights[rows[known]].T
        return edges + edges.transpose(0, 2, 1)


def find(ordered: numpy.ndarray, values: numpy.ndarray) -> numpy.ndarray:
    """The place of each value in a sorted array, or -1."""
    if not len(ordered):
        return numpy.full(values.shape, -1)
    places = numpy.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    return numpy.where(ordered[places] == values, places, -1)


def build_graphs(sentences: Sequence[Sentence], *, window: int, min_count: int) -> WordGraphs:
    """Words that co-occur in fewer than `min_count` sentences get no edge."""
    if not sentences:
        return WordGraphs()
    words = numpy.unique(numpy.concatenate([sentence.words for sentence in sentences]))
    ranks = [find(words, sentence.words) for sentence in sentences]
    together = sparse.triu(co_occurrences(ranks, len(words)), k=1).tocoo()
    kept = together.data >= min_count
    a, b, count = together.row[kept], together.col[kept], together.data[kept]
    if not len(count):
        return WordGraphs()

    def share(joined: Iterable[numpy.ndarray | None]) -> numpy.ndarray:
        keys = [
            numpy.unique((r[:, None] * len(words) + r)[matrix])
            for r, matrix in zip(ranks, joined, strict=True)
            if matrix is not None
        ]
        found, times = numpy.unique(numpy.concatenate([[-1], *keys]), return_counts=True)
        places = find(found, a.astype("int64") * len(words) + b)
        return numpy.where(places >= 0, times[places], 0) / count

    windows = [r[i : i + window] for r in ranks for i in range(max(len(r) - window, 0) + 1)]
    near = co_occurrences(windows, len(words))
    alone = near.diagonal().astype("float64")
    ratio = numpy.asarray(near[a, b], "float64").ravel() * len(windows) / (alone[a] * alone[b])
    weights = numpy.stack(
        [
            share(sentence.alike for sentence in sentences),
            share(sentence.arcs for sentence in sentences),
            numpy.log(ratio.clip(min=1)),
        ],
        axis=1,
    ).astype("float16")
    linked = weights.any(axis=1)
    used, ends = numpy.unique(numpy.concatenate([a[linked], b[linked]]), return_inverse=True)
    first, second = numpy.split(ends.astype("int64"), 2)
    pairs = first * len(used) + second
    order = pairs.argsort()
    return WordGraphs(words[used], pairs[order], weights[linked][order])


def co_occurrences(groups: list[numpy.ndarray], size: int) -> sparse.csr_matrix:
    """How many groups hold both of two words: (size, size)."""
    rows = numpy.repeat(numpy.arange(len(groups)), [len(group) for group in groups])
    ones = numpy.ones(len(rows), "int32")
    holds = sparse.csr_matrix((ones, (rows, numpy.concatenate(groups))), (len(groups), size)).sign()
    return (holds.T @ holds).tocsr()


def normalise_degrees(edges: numpy.ndarray) -> numpy.ndarray:
    """D^-1/2 (A + I) D^-1/2 for each graph of (graphs, n, n), as in Kipf and Welling (2017)."""
    looped = edges + numpy.eye(edges.shape[-1], dtype="float32")
    scale = looped.sum(-1, keepdims=True) ** -0.5
    return scale * looped * scale.transpose(0, 2, 1)
