"""Features of the words in a candidate's window: where they stand, and the edges among them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy

from .candidates import Argument, Candidate, Mention, locate_mentions
from .graphs import CORPUS_GRAPHS, WordGraphs, normalise_degrees
from .layout import Layout

DISTANCE_STEPS = numpy.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 64])
FAR = len(DISTANCE_STEPS)
MAX_HOPS = 8
DEPENDENCY_CLASSES = 127
# For the head and for the tail: distance in words, distance in the parse, and whether the word is
# in another mention of its type. Then the path between the two, the dependency, and the sentence.
ARGUMENT_SIZES = [2 * FAR + 2, MAX_HOPS + 2, 2]
POSITION_SIZES = [*ARGUMENT_SIZES, *ARGUMENT_SIZES, 4, DEPENDENCY_CLASSES, 8]
GAP_SIZES = [2 * FAR + 1, 6, 5]


def distance_class(offsets: numpy.ndarray) -> numpy.ndarray:
    return FAR + numpy.sign(offsets) * numpy.searchsorted(DISTANCE_STEPS, abs(offsets), "right")


def count_hops(arcs: numpy.ndarray) -> numpy.ndarray:
    """The arcs between any two words, up to MAX_HOPS."""
    reached = numpy.eye(len(arcs), dtype="float32")
    step = reached + arcs
    hops = numpy.full(arcs.shape, MAX_HOPS)
    for _ in range(MAX_HOPS):
        hops -= reached > 0
        reached = reached @ step
    return hops


@dataclass
class Segment:
    hops: numpy.ndarray  # (n, n)
    edges: numpy.ndarray  # (graphs, n, n)
    shared: numpy.ndarray  # (n, 2) the features that depend on no argument


class WindowFeatures:
    """The features of one Doc. What candidates share is worked out once."""

    def __init__(self, layout: Layout, graphs: WordGraphs, graph_names: list[str]) -> None:
        self.layout = layout
        self.graphs = graphs
        self.graph_names = graph_names
        self.typed: dict[str, numpy.ndarray] = defaultdict(
            lambda: numpy.zeros(len(layout.tokens), bool)
        )
        for mention in locate_mentions(layout):
            self.typed[mention.label][mention.start : mention.end] = True
        self.segment = lru_cache(256)(self.describe_segment)
        self.argument = lru_cache(4096)(self.describe_argument)

    def describe_segment(self, number: int) -> Segment:
        layout = self.layout
        start, end = layout.segments[number]
        arcs = layout.arcs(start, end)
        edges = {"dependency": arcs}
        if set(self.graph_names) & set(CORPUS_GRAPHS):
            edges |= zip(CORPUS_GRAPHS, self.graphs.edges(layout.lower[start:end]), strict=True)
        stacked = numpy.array([edges[name] for name in self.graph_names], "float32")
        sentence = layout.sentence_of[start]
        shared = numpy.empty((end - start, 2), "int64")
        shared[:, 0] = layout.dep[start:end] % DEPENDENCY_CLASSES
        shared[:, 1] = (sentence == 0) + 2 * (sentence == len(layout.sentences) - 1)
        shared[0, 1] += 4
        return Segment(
            count_hops(arcs), normalise_degrees(stacked.reshape(-1, *arcs.shape)), shared
        )

    def describe_argument(self, argument: Argument, number: int) -> numpy.ndarray:
        """How each word of a segment stands to the argument's nearest mention there: (n, 3)."""
        start, end = self.layout.segments[number]
        inside = numpy.zeros(end - start, bool)
        for mention in argument.mentions:
            if mention.segment == number:
                inside[mention.start - start : mention.end - start] = True
        columns = numpy.empty((end - start, 3), "int64")
        columns[:, :2] = 2 * FAR + 1, MAX_HOPS + 1
        columns[:, 2] = self.typed[argument.label][start:end] & ~inside
        if inside.any():
            offsets = numpy.arange(end - start)[:, None] - numpy.flatnonzero(inside)
            nearest = offsets[numpy.arange(end - start), abs(offsets).argmin(1)]
            columns[:, 0] = distance_class(nearest)
            columns[:, 1] = self.segment(number).hops[inside].min(0)
        return columns

    def positions(self, candidate: Candidate, number: int) -> numpy.ndarray:
        """The features of one segment of the candidate's window: (n, POSITION_SIZES)."""
        head, tail = self.argument(candidate.head, number), self.argument(candidate.tail, number)
        detour = head[:, 1:2] + tail[:, 1:2]
        both = max(head[0, 1], tail[0, 1]) <= MAX_HOPS
        path = (
            ((detour - detour.min() + 1) // 2).clip(max=2) if both else numpy.full_like(detour, 3)
        )
        return numpy.hstack([head, tail, path, self.segment(number).shared])


def describe_gap(head: Mention, tail: Mention) -> list[int]:
    """Words and sentences between two mentions, and how they overlap."""
    offset = max(tail.start - head.end + 1, 0) + min(tail.end - head.start - 1, 0)
    holds_tail = head.start <= tail.start and tail.end <= head.end
    holds_head = tail.start <= head.start and head.end <= tail.end
    overlap = 0 if offset else 1 + holds_tail + 2 * holds_head
    return [offset, min(abs(head.sentence - tail.sentence), 5), overlap]
