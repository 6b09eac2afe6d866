"""Proposals as input for the BioIE network.

A proposal is the head of a pair, and the nearest name of a tumour its tail. Reports are not
parsed, so the graph joins neighbouring words that no full stop parts.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc

from ..networks.relation import PairBatch
from ..relations.windows import FAR, distance_class
from .proposals import Option
from .report import Report

# The three TNM categories share an output, since registries have no labels for M.
OUTPUTS = {
    name: number
    for number, names in enumerate(
        [
            *(["malignancy"], ["organ"], ["laterality"], ["histology"], ["size_mm"], ["grade"]),
            *(["gleason"], ["t", "n", "m"], ["nodes_positive"], ["nodes_examined"], ["extent"]),
        ]
    )
    for name in names
}
BEFORE, WINDOW = 18, 32
WORD_ROWS, FEATURE_ROWS, FEATURES, CLUES = 8191, 503, 12, 3
SITE, SIDE, TUMOUR, OTHER_TUMOUR = range(1, 5)
NETWORK_SIZES = {
    "labels": max(OUTPUTS.values()) + 1,
    "position_sizes": [WORD_ROWS, 5, 2 * FAR + 1, len(OUTPUTS)],
    "feature_sizes": [FEATURE_ROWS] * FEATURES,
    "gap_sizes": [2 * FAR + 1, 2 * FAR + 1],
}


class Windows(NamedTuple):
    """N proposals of one Doc, each with WINDOW words."""

    rows: numpy.ndarray  # (N, WINDOW)
    positions: numpy.ndarray  # (N, WINDOW, 4)
    clauses: numpy.ndarray  # (N, WINDOW)
    features: numpy.ndarray  # (N, FEATURES)
    mentions: numpy.ndarray  # (N, 1, 4)
    gaps: numpy.ndarray  # (N, 1, 2)


def describe(doc: Doc, report: Report, options: Sequence[Option], organ: str | None) -> Windows:
    starts, lower = doc.to_array(["IDX", "LOWER"]).T
    masked = report.text.masked
    tokens = numpy.flatnonzero([not masked[start].isspace() for start in starts.tolist()])
    starts, lower = starts[tokens].astype("int64"), lower[tokens]

    def words(places: list) -> numpy.ndarray:
        """The first and last word of each place: (places, 2)."""
        sources = numpy.array([report.text.source(place) for place in places], "int64").reshape(
            -1, 2
        )
        return (numpy.searchsorted(starts, sources - [0, 1], "right") - 1).clip(min=0)

    tags = numpy.zeros(len(tokens), "int64")
    tumours = words([tumour.place for tumour in report.tumours])
    for tag, spans in (
        (SITE, words([site.place for site in report.sites])),
        (SIDE, words([place for place, _ in report.sides])),
        (OTHER_TUMOUR, words([mention.place for mention in report.mentions])),
        (TUMOUR, tumours),
    ):
        for first, last in spans.tolist():
            tags[first : last + 1] = tag
    heads = words([option.proposal.places[0] for option in options])
    left = (heads[:, :1] - BEFORE).clip(min=0)
    window = left + numpy.arange(WINDOW)
    inside = window < len(tokens)
    window = window.clip(max=len(tokens) - 1)
    offsets = (window - heads[:, :1]).clip(max=0) + (window - heads[:, 1:]).clip(min=0)
    outputs = numpy.array([[OUTPUTS[option.proposal.field]] for option in options])
    positions = [
        lower[window] % WORD_ROWS,
        tags[window],
        distance_class(offsets),
        outputs + 0 * window,
    ]
    marks = numpy.concatenate([[-(10**9)], tumours[:, 0], [10**9]])
    following = numpy.searchsorted(marks, heads[:, 0])
    gaps = marks[numpy.stack([following - 1, following], 1)] - heads[:, :1]
    tails = heads[:, :1] + numpy.take_along_axis(gaps, abs(gaps).argmin(1)[:, None], 1)
    tails = numpy.where((tails >= left) & (tails < left + WINDOW), tails, heads[:, :1])
    stops = numpy.array([masked[start] == "." for start in starts.tolist()])
    return Windows(
        numpy.where(inside, tokens[window], -1).astype("int32"),
        numpy.stack([part.astype("int16") for part in positions], -1),
        stops.cumsum()[window].astype("int16"),
        numpy.array([categories(report, option, organ) for option in options], "int16"),
        (numpy.hstack([heads, tails, tails]) - left).clip(max=WINDOW - 1)[:, None].astype("int16"),
        distance_class(gaps)[:, None].astype("int16"),
    )


def categories(report: Report, option: Option, organ: str | None) -> list[int]:
    proposal, outline = option.proposal, report.outline
    field = OUTPUTS[proposal.field]
    coded = proposal.value if proposal.field in ("organ", "histology", "grade", "extent") else None
    specimen = outline.specimen(proposal.start)
    place = None
    if specimen:
        tumour = report.tumours_around(specimen.heading.start)[1]
        diseased = bool(tumour and tumour.place.start < specimen.end) and (
            tumour and tumour.metastatic,
        )
        place = (proposal.start < specimen.heading.end, diseased)
    features = [
        (field, proposal.kind),
        (field, outline.section(proposal.start)),
        (field, place),
        (field, coded),
        (field, organ, coded),
        (proposal.kind, organ if proposal.field != "m" else None),
        (field, min(option.mentions.bit_length(), 5), min(option.rank, 3)),
        (field, min(option.values, 4), option.is_first, option.is_greatest),
        (
            field,
            min(len(report.flat) // 400, 12).bit_length(),
            4 * proposal.start // len(report.flat),
        ),
        *((field, clue) for clue in (*proposal.clues, *[None] * CLUES)[:CLUES]),
    ]
    return [zlib.crc32(repr(feature).encode()) % FEATURE_ROWS for feature in features]


def make_batch(by_doc: Sequence[Windows], first_rows: Sequence[int]) -> PairBatch:
    """`first_rows` gives the row of each one's first token among the vectors."""
    shifted = [
        windows._replace(rows=numpy.where(windows.rows < 0, -1, windows.rows + first))
        for windows, first in zip(by_doc, first_rows, strict=True)
    ]
    rows, positions, clauses, features, mentions, gaps = (
        torch.as_tensor(numpy.concatenate(parts)).long() for parts in zip(*shifted, strict=True)
    )
    steps = torch.arange(WINDOW)
    near = (steps[:, None] - steps).abs() <= 3
    edges = (
        near & (clauses[:, :, None] == clauses[:, None]) & (rows[:, None] >= 0)
        | torch.eye(WINDOW, dtype=torch.bool)
    ).float()
    scale = edges.sum(-1, keepdim=True).rsqrt()
    edges = (scale * edges * scale.transpose(1, 2))[None]
    return PairBatch(torch.arange(len(rows)), rows, positions, edges, features, mentions, gaps)
