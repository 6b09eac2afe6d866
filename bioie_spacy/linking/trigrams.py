"""Finding alike names, by the cosine of TF-IDF over the character trigrams of their words."""

import numpy
from scipy import sparse

from ..text.bags import count_columns, tfidf


def trigrams(names: list[str]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Each trigram as a number, and the name that it is in. A word has a space at either end."""
    text = f" {' '.join(names)} "
    codes = numpy.frombuffer(text.encode("utf-32-le"), "<u4").astype("int64")
    owners = numpy.arange(len(names)).repeat([len(name) + 1 for name in names])[:-1]
    in_word = codes[1:-1] != ord(" ")
    return (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:])[in_word], owners[in_word]


class TrigramIndex:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        found, owners = trigrams([name.lower() for name in names])
        self.known, columns = numpy.unique(found, return_inverse=True)
        shape = len(names), len(self.known)
        counts = sparse.csr_matrix((numpy.ones(len(found)), (owners, columns)), shape)
        self.idf = numpy.log((len(names) + 1) / (numpy.bincount(counts.indices) + 1)) + 1
        self.by_trigram = tfidf(counts, self.idf).T.tocsr()

    def alike(self, name: str, min_similarity: float) -> list[str]:
        """The most alike first."""
        found, _ = trigrams([name.lower()])
        columns = self.known.searchsorted(found).clip(max=len(self.known) - 1)
        weights = tfidf(
            count_columns([columns[self.known[columns] == found]], len(self.known)), self.idf
        )
        row = weights @ self.by_trigram
        # Trigrams that no name has make this one unlike the others too.
        similarity = row.data * (weights.nnz / len(set(found))) ** 0.5
        close = similarity >= min_similarity
        ranked = sorted(zip(-similarity[close], row.indices[close], strict=True))
        return [self.names[i] for _, i in ranked]
