"""Candidates as padded tensors for the relation network."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy
import torch

from ..networks.relation import PairBatch
from .candidates import Candidate
from .concepts import CONCEPT_SIZES, ConceptFeatures
from .windows import GAP_SIZES, POSITION_SIZES, WindowFeatures, describe_gap, distance_class

BATCH_WORDS = 2048
# One more batch costs about as much as so many words of padding.
MOST_PADDING = 256


@dataclass
class Item:
    """A candidate, with the features of its Doc and the row of that Doc's first token."""

    candidate: Candidate
    windows: WindowFeatures
    concepts: ConceptFeatures
    first_row: int

    def __len__(self) -> int:
        bounds = (self.windows.layout.segments[i] for i in self.candidate.window)
        return sum(end - start for start, end in bounds)


def network_sizes(kinds: list[list[str]]) -> dict[str, list[int]]:
    return {
        "position_sizes": POSITION_SIZES,
        "feature_sizes": [len(kinds), *CONCEPT_SIZES],
        "gap_sizes": GAP_SIZES,
    }


def make_batches(items: list[Item], kinds: list[list[str]]) -> Iterator[PairBatch]:
    """Batches of like length, made one at a time. `kinds` lists [level, head type, tail type]."""
    for order in group_by_length([len(item) for item in items]):
        yield make_batch(order, [items[i] for i in order], kinds)


def group_by_length(lengths: list[int]) -> list[list[int]]:
    """Longest first. A group ends when it is full, or where the rest are better off alone."""
    groups: list[list[int]] = []
    longest = 0
    for done, i in enumerate(sorted(range(len(lengths)), key=lambda i: -lengths[i])):
        room = BATCH_WORDS // longest - len(groups[-1]) if groups else 0
        if room <= 0 or (longest - lengths[i]) * min(room, len(lengths) - done) > MOST_PADDING:
            groups.append([])
            longest = lengths[i]
        groups[-1].append(i)
    return groups


def make_batch(order: list[int], items: list[Item], kinds: list[list[str]]) -> PairBatch:
    size, words = len(items), max(map(len, items))
    pairs = max(len(item.candidate.pairs) for item in items)
    rows = numpy.full((size, words), -1)
    positions = numpy.zeros((size, words, len(POSITION_SIZES)), "int64")
    edges = numpy.zeros((len(items[0].windows.graph_names), size, words, words), "float32")
    mentions = numpy.full((size, pairs, 4), -1)
    gaps = numpy.zeros((size, pairs, len(GAP_SIZES)), "int64")
    features = []
    for i, item in enumerate(items):
        candidate, layout = item.candidate, item.windows.layout
        shift, filled = {}, 0
        for number in candidate.window:
            start, end = layout.segments[number]
            part = slice(filled, filled + end - start)
            rows[i, part] = item.first_row + layout.tokens[start:end]
            positions[i, part] = item.windows.positions(candidate, number)
            edges[:, i, part, part] = item.windows.segment(number).edges
            shift[number], filled = filled - start, part.stop
        for j, pair in enumerate(candidate.pairs):
            mentions[i, j] = [
                shift[mention.segment] + word
                for mention in pair
                for word in (
                    mention.start,
                    min(mention.end, layout.segments[mention.segment][1]) - 1,
                )
            ]
            gaps[i, j] = describe_gap(*pair)
        kind = kinds.index([candidate.level, candidate.head.label, candidate.tail.label])
        features.append([kind, *item.concepts(candidate)])
    gaps[..., 0] = distance_class(gaps[..., 0])
    return PairBatch(
        *map(torch.as_tensor, (order, rows, positions, edges, features, mentions, gaps))
    )
