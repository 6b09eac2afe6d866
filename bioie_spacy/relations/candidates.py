"""The pairs that the network is asked about, each with a bounded window of text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from spacy.tokens import Span

from ..annotations.mentions import get_ids, get_mentions, get_scores
from ..annotations.relations import Level
from ..text.abbreviations import find_abbreviations
from ..text.normalise import normalise
from .layout import Layout
from .schema import LabelSchema


@dataclass(frozen=True, eq=False)
class Mention:
    span: Span
    label: str
    score: float
    start: int  # In words.
    end: int
    sentence: int
    segment: int


@dataclass(frozen=True, eq=False)
class Argument:
    """One mention, or a concept with all its mentions in the order of the text."""

    number: int  # Arguments are numbered by where they first stand.
    label: str
    id: str | None
    mentions: list[Mention]

    @cached_property
    def score(self) -> float:
        return max(mention.score for mention in self.mentions)


@dataclass(frozen=True)
class Candidate:
    level: Level
    head: Argument
    tail: Argument
    labels: tuple[str, ...]  # Those that may join the two.
    pairs: list[tuple[Mention, Mention]]  # The closest ones, all within the window.
    window: tuple[int, ...]  # Segments, in order.


Suggester = Callable[[Layout, Mapping[str, LabelSchema]], list[Candidate]]


class TooManyPairsError(ValueError):
    """A document's mentions stand so densely that scoring their pairs would take too long."""


@dataclass(frozen=True)
class Limits:
    max_distance: int
    max_window: int
    max_mention_pairs: int
    max_candidates: int


def configure_candidates(
    max_distance: int = 400,
    max_window: int = 192,
    max_mention_pairs: int = 16,
    max_candidates: int = 200_000,
) -> Suggester:
    """
    max_distance: the most words between the closest mentions of two concepts.
    max_window: the words after which no further sentence joins a concept pair's window.
    max_mention_pairs: how many of a concept pair's closest pairs of mentions are scored.
    max_candidates: a document with more is refused.
    """
    limits = Limits(max_distance, max_window, max_mention_pairs, max_candidates)
    return partial(suggest, limits=limits)


def suggest(layout: Layout, schema: Mapping[str, LabelSchema], limits: Limits) -> list[Candidate]:
    mentions = locate_mentions(layout)
    candidates: list[Candidate] = []
    for level in sorted({label["level"] for label in schema.values()}):
        arguments = (as_concepts if level == "concept" else as_mentions)(mentions)
        pairs: dict[tuple[Argument, Argument], list[tuple[Mention, Mention]]] = defaultdict(list)
        labels = allowed_labels(schema, level)
        for first, second in nearby(mentions, level, {key[:2] for key in labels}, limits):
            for head, tail in product(arguments[first], arguments[second]):
                if (
                    head is not tail
                    and (head.label, tail.label, head.number < tail.number) in labels
                ):
                    pairs[head, tail].append((first, second))
            if len(candidates) + len(pairs) > limits.max_candidates:
                raise TooManyPairsError(
                    f"The document has more than {limits.max_candidates} candidate pairs. "
                    "Split it, or raise max_candidates."
                )
        for head, tail in sorted(pairs, key=lambda pair: (pair[0].number, pair[1].number)):
            allowed = labels[head.label, tail.label, head.number < tail.number]
            closest, window = choose_window(layout, pairs[head, tail], limits)
            candidates.append(Candidate(level, head, tail, allowed, closest, window))
    return candidates


def locate_mentions(layout: Layout) -> list[Mention]:
    """Each distinct mention that holds a word, in the order of the text."""
    scored = zip(get_mentions(layout.doc), get_scores(layout.doc), strict=True)
    spans = {(s.start, s.end, s.label_, s.kb_id_): (s, score) for s, score in scored}
    return [
        Mention(span, label, score, start, end, layout.sentence_of[start], layout.segment_of[start])
        for (_, _, label, _), (span, score) in sorted(spans.items(), key=lambda item: item[0])
        for start, end in [layout.words(span)]
        if start < end
    ]


def as_mentions(mentions: list[Mention]) -> dict[Mention, list[Argument]]:
    return {
        mention: [Argument(i, mention.label, next(iter(get_ids(mention.span)), None), [mention])]
        for i, mention in enumerate(mentions)
    }


def as_concepts(mentions: list[Mention]) -> dict[Mention, list[Argument]]:
    """Mentions are one concept if they share an id or, having none, a name or its abbreviation."""
    unlinked = any(not get_ids(mention.span) for mention in mentions)
    long_forms = find_abbreviations(mentions[0].span.doc) if unlinked else {}
    concepts: dict[tuple[str, str | None, str], Argument] = {}
    by_mention = defaultdict(list)
    for mention in mentions:
        ids: list[str | None] = [*dict.fromkeys(get_ids(mention.span))]
        text = "" if ids else long_forms.get(mention.span.text, mention.span).text
        for concept_id in ids or [None]:
            new = Argument(len(concepts), mention.label, concept_id, [])
            concept = concepts.setdefault((mention.label, concept_id, normalise(text) or text), new)
            concept.mentions.append(mention)
            by_mention[mention].append(concept)
    return by_mention


def allowed_labels(
    schema: Mapping[str, LabelSchema], level: Level
) -> dict[tuple[str, str, bool], tuple[str, ...]]:
    """The labels by head type, tail type and whether the head comes first."""
    allowed: dict[tuple[str, str, bool], tuple[str, ...]] = {}
    for name, label in schema.items():
        for (head, tail), head_first in product(label["types"], (True, False)):
            # An undirected pair of one type is asked about once.
            if label["level"] == level and (label["directed"] or head != tail or head_first):
                allowed[head, tail, head_first] = (*allowed.get((head, tail, head_first), ()), name)
    return allowed


def nearby(
    mentions: list[Mention], level: Level, types: set[tuple[str, str]], limits: Limits
) -> Iterator[tuple[Mention, Mention]]:
    """Ordered pairs of mentions that are close enough, in time linear in the text."""
    for head_type, tail_type in sorted(types):
        tails = [mention for mention in mentions if mention.label == tail_type]
        if level == "concept":
            places, reach = [tail.start for tail in tails], limits.max_distance
        else:
            places, reach = [tail.segment for tail in tails], 1
        for head in (mention for mention in mentions if mention.label == head_type):
            place = head.start if level == "concept" else head.segment
            near = tails[bisect_left(places, place - reach) : bisect_right(places, place + reach)]
            for tail in near:
                if tail is not head and (level == "concept" or tail.sentence == head.sentence):
                    yield head, tail


def choose_window(
    layout: Layout, pairs: list[tuple[Mention, Mention]], limits: Limits
) -> tuple[list[tuple[Mention, Mention]], tuple[int, ...]]:
    """The closest pairs whose segments fit the window, and those segments."""

    def distance(pair: tuple[Mention, Mention]) -> tuple[int, int]:
        head, tail = pair
        return abs(head.sentence - tail.sentence), abs(head.start - tail.start)

    chosen: list[tuple[Mention, Mention]] = []
    window: set[int] = set()
    for head, tail in sorted(pairs, key=distance):
        wider = window | {head.segment, tail.segment}
        words = sum(layout.segments[i][1] - layout.segments[i][0] for i in wider)
        if not chosen or wider == window or words <= limits.max_window:
            window = wider
            chosen.append((head, tail))
            if len(chosen) == limits.max_mention_pairs:
                break
    return chosen, tuple(sorted(window))
