"""The features of the regression: the words around, between and on the path of two mentions."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import numpy

from ..text.bags import count_columns, hash_columns
from .batches import Item
from .candidates import Argument, Mention
from .windows import WindowFeatures

COLUMNS = 2**18
MOST_MENTIONS = 32


def describe_cues(items: Sequence[Item]) -> Any:
    """A sparse matrix for the candidates of one Doc."""
    describe = CueWords(items[0].windows).describe
    return count_columns([hash_columns(describe(item), COLUMNS) for item in items], COLUMNS)


class CueWords:
    def __init__(self, windows: WindowFeatures) -> None:
        self.layout = layout = windows.layout
        self.words = [layout.doc.vocab.strings[key] for key in layout.lower.tolist()]
        self.dependencies = (layout.dep % 9973).tolist()
        # Between two mentions, a third counts only as its type.
        self.stems = [word[:7] for word in self.words]
        for label, inside in sorted(windows.typed.items()):
            for word in numpy.flatnonzero(inside):
                self.stems[word] = f"<{label}>"
        self.ancestors = cache(layout.ancestors)
        self.concept, self.mention = cache(self.around_concept), cache(self.around_mention)

    def describe(self, item: Item) -> set[str]:
        candidate = item.candidate
        head, tail = candidate.pairs[0]
        if candidate.level == "mention":
            order = head.start < tail.start
            around = self.mention("head", order, head) | self.mention("tail", order, tail)
            return around.union(self.between(self.stems, head, tail), self.join(head, tail))
        apart = min(abs(head.sentence - tail.sentence), 4)
        found = {
            f"apart {apart}",
            *self.concept("head", candidate.head),
            *self.concept("tail", candidate.tail),
        }
        for number, value in enumerate(item.concepts(candidate)):
            found |= {f"{number} {value}", f"{number} {value} {apart == 0}"}
        for head, tail in candidate.pairs:
            if head.sentence == tail.sentence:
                found.update(self.between(self.words, head, tail))
        return found

    def around_concept(self, role: str, argument: Argument) -> set[str]:
        found = {f"{role} id {argument.id}"}
        for mention in argument.mentions[:MOST_MENTIONS]:
            found.update(around(role, self.words, mention))
            found.update(f"{role} in {word}" for word in self.words[mention.start : mention.end])
        return found

    def around_mention(self, role: str, order: bool, mention: Mention) -> set[str]:
        name = self.words[mention.start : mention.end]
        return {
            *around(f"{role} {order}", self.stems, mention),
            f"{role} {mention.label} {name}",
            f"{role} ends {name[-1]}",
            f"{role} last {self.stems[mention.start - 1 : mention.start]}",
            f"{role} next {self.stems[mention.end : mention.end + 1]}",
        }

    def paths(self, head: Mention, tail: Mention) -> tuple[list[int], list[int]]:
        """The words from each mention up to the one that governs both, if there is one."""
        up, down = self.ancestors(head.end - 1), self.ancestors(tail.end - 1)
        top = next((word for word in up if word in down), None)
        return ([], []) if top is None else (up[: up.index(top) + 1], down[: down.index(top) + 1])

    def between(self, words: list[str], head: Mention, tail: Mention) -> Iterator[str]:
        order, gap = head.start < tail.start, gap_of(words, head, tail)
        yield from (f"gap {order} {len(gap).bit_length()}", f"title {head.sentence == 0}")
        if len(gap) <= 15:
            yield from (f"between {order} {word}" for word in gap)
        if len(gap) <= 4:
            yield f"phrase {order} {gap}"
        up, down = self.paths(head, tail)
        if up:
            path = up[1:] + down[1:-1]
            yield from (f"path {words[word][:6]}" for word in path)
            yield from (f"length {min(len(path), 8)}", f"top {words[up[-1]][:6]}")

    def join(self, head: Mention, tail: Mention) -> Iterator[str]:
        """Finer features, for which only corpora of mention pairs are large enough."""
        order = head.start < tail.start
        gap = [word for word, _ in groupby(gap_of(self.stems, head, tail))]
        if len(gap) < 20:
            yield from (f"pair {order} {a} {b}" for a, b in pairwise(gap))
        yield f"others {order} {[min(gap.count(f'<{m.label}>'), 3) for m in (head, tail)]}"
        yield f"overlap {head.start < tail.end and tail.start < head.end}"
        yield f"names {[self.words[m.start : m.end] for m in (head, tail)]}"
        paths = self.paths(head, tail)
        for side, path in enumerate(paths):
            yield from (
                f"arc {side} {self.dependencies[a]} {self.stems[b]}" for a, b in pairwise(path)
            )
        yield f"arcs {[[self.dependencies[word] for word in path[:-1]] for path in paths]}"


def around(role: str, words: list[str], mention: Mention) -> Iterator[str]:
    before, after = (
        words[max(mention.start - 3, 0) : mention.start],
        words[mention.end : mention.end + 3],
    )
    yield from (f"{role} before {word}" for word in before)
    yield from (f"{role} after {word}" for word in after)
    yield from (f"{role} opening {before[-2:]}", f"{role} closing {after[:2]}")


def gap_of(words: list[str], head: Mention, tail: Mention) -> list[str]:
    return words[head.end : tail.start] if head.start < tail.start else words[tail.end : head.start]
