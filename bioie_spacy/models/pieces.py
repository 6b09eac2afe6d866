"""Cutting a Doc into windows of word pieces. No piece is dropped, however long a word is."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.types import Ragged


@dataclass
class Pieces:
    windows: list[list[int]]  # Each with its two special pieces.
    align: Ragged  # Each token's places in the joined windows.

    def hide(self, tokens: list[int], mask_id: int) -> None:
        """Put the mask in place of these tokens' pieces."""
        chosen = numpy.isin(numpy.arange(len(self.align.lengths)), tokens)
        ids = numpy.concatenate(self.windows)
        places, lengths = numpy.asarray(self.align.dataXd), numpy.asarray(self.align.lengths)
        ids[places[chosen.repeat(lengths)]] = mask_id
        ends = numpy.cumsum([len(window) for window in self.windows])
        self.windows = [window.tolist() for window in numpy.split(ids, ends[:-1])]


def cut_points(count: int, preferred: numpy.ndarray, size: int) -> list[int]:
    """Bounds of windows of about equal length, at most `size`, at `preferred` places if near."""
    cuts = [0]
    while (left := count - cuts[-1]) > size:
        even = left // -(-left // size)
        low, high = numpy.searchsorted(preferred, [cuts[-1] + even // 2, cuts[-1] + size], "right")
        near, target = preferred[low:high], cuts[-1] + even
        cuts.append(int(near[abs(near - target).argmin()]) if len(near) else target)
    return [*cuts, count]


def split_into_pieces(tokenizer: Any, doc: Doc, window: int) -> Pieces:
    encoding = tokenizer(
        doc.text,
        add_special_tokens=False,
        split_special_tokens=True,
        return_offsets_mapping=True,
        verbose=False,
    )
    ids = encoding["input_ids"]
    piece_starts, piece_ends = numpy.array(encoding["offset_mapping"]).reshape(-1, 2).T
    starts, lengths, opens = doc.to_array(["IDX", "LENGTH", "SENT_START"]).astype("int64").T
    first = numpy.searchsorted(piece_ends, starts, "right")
    counts = numpy.searchsorted(piece_starts, starts + lengths) - first
    cuts = cut_points(len(ids), first[opens == 1], window - 2)
    # A token with no piece, such as a line break, takes the first special piece.
    spans = counts.clip(min=1)
    pieces = numpy.arange(spans.sum()) + numpy.repeat(first - (spans.cumsum() - spans), spans)
    places = pieces + 2 * numpy.searchsorted(cuts[1:-1], pieces, "right") + 1
    places[numpy.repeat(counts <= 0, spans)] = 0
    return Pieces(
        [[tokenizer.cls_token_id, *ids[a:b], tokenizer.sep_token_id] for a, b in pairwise(cuts)],
        Ragged(places.astype("int32"), spans.astype("int32")),
    )
