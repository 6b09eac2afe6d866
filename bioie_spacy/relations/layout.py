"""A Doc as the relation network sees it: words without white space, in bounded segments."""

from itertools import pairwise

import numpy
from spacy.tokens import Doc, Span

MAX_SEGMENT = 128


class Layout:
    """A segment is a sentence, or an equal part of one of more than MAX_SEGMENT words."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        columns = doc.to_array(["IS_SPACE", "SENT_START", "HEAD", "LOWER", "DEP"]).reshape(-1, 5)
        space, opens, head = columns[:, :3].astype("int64").T
        self.tokens = numpy.flatnonzero(space == 0)
        self.lower, self.dep = columns[self.tokens, 3:].T
        # The word at or after each token.
        self.word_at = numpy.concatenate([[0], (space == 0).cumsum()])
        parent = self.tokens + head[self.tokens]
        own = numpy.arange(len(self.tokens))
        self.parent = numpy.where(space[parent] == 0, self.word_at[parent], own)
        bounds = sorted({0, *self.word_at[:-1][opens == 1].tolist(), len(self.tokens)})
        self.sentences = list(pairwise(bounds))
        self.segments = [
            (start + (end - start) * i // parts, start + (end - start) * (i + 1) // parts)
            for start, end in self.sentences
            for parts in [-(-(end - start) // MAX_SEGMENT)]
            for i in range(parts)
        ]
        self.sentence_of = [i for i, (a, b) in enumerate(self.sentences) for _ in range(a, b)]
        self.segment_of = [i for i, (a, b) in enumerate(self.segments) for _ in range(a, b)]

    def words(self, span: Span) -> tuple[int, int]:
        """The span's first word and the one after its last."""
        return int(self.word_at[span.start]), int(self.word_at[span.end])

    def sentence(self, number: int) -> Span:
        start, end = self.sentences[number]
        return self.doc[int(self.tokens[start]) : int(self.tokens[end - 1]) + 1]

    def ancestors(self, word: int) -> list[int]:
        """The word, its parent and so on."""
        chain = [word]
        while len(chain) < MAX_SEGMENT and (parent := int(self.parent[chain[-1]])) != chain[-1]:
            chain.append(parent)
        return chain

    def arcs(self, start: int, end: int) -> numpy.ndarray:
        """Whether a dependency joins two of these words, in either direction."""
        arcs = self.parent[start:end, None] == numpy.arange(start, end)
        numpy.fill_diagonal(arcs, False)
        return arcs | arcs.T
