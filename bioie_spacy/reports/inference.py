"""The T and N categories that follow from a report's other findings."""

import re
from collections.abc import Iterator

from .choice import Choice, pool
from .report import Report
from .staging import SPARED, Scheme

MEDIASTINAL = re.compile(
    r"\b(?:(?:level|station|#) ?#?[2-9] ?[rl]?\b|[247] ?[rl]\b|subcarin|paratrach|pretrach"
    r"|mediastin"
    r"|aort|a-?p window|paraesoph|paraoesoph|pulmonary ligament|n2\b)"
)
HILAR = re.compile(
    r"\b(?:(?:level|station|#) ?#?1[0-4]|1[0-4] ?[rl]\b|hil(?:ar|um|us)|\w*bronch|\w*lobar|lobe"
    r"|intrapulm|n1\b)"
)


def combine(scheme: Scheme, size: float | None, extent: str | None) -> str | None:
    """The higher of the categories that size and extent give."""
    extent = None if extent == SPARED else extent
    by_size = scheme.by_size(size) if size else None
    return max(filter(None, (by_size, extent, scheme.confined)), default=None)


def infer_t(scheme: Scheme, sizes: list[Choice], extents: list[Choice]) -> list[Choice]:
    def or_none(choices: list[Choice]) -> list[Choice]:
        return [*choices, Choice(None, 1 - sum(choice.score for choice in choices), ())]

    def outcomes() -> Iterator[Choice]:
        for size in or_none(sizes if scheme.sizes else []):
            for extent in or_none(extents):
                invaded = str(extent.value) if extent.value else None
                category = combine(scheme, float(size.value or 0), invaded)
                if category == invaded:
                    places, reason = extent.places, "the extent of invasion"
                elif category == scheme.confined:
                    places, reason = tuple(c.places[0] for c in extents), "the lack of invasion"
                else:
                    places, reason = size.places, "the tumour's size"
                if category and places:
                    rule = f"AJCC {scheme.edition}: from {reason}"
                    yield Choice(category, size.score * extent.score, places, rule)

    return pool("t", outcomes())


def infer_n(
    report: Report, organ: str | None, scheme: Scheme | None, counts: list[Choice]
) -> list[Choice]:
    def outcomes() -> Iterator[Choice]:
        for count in counts:
            category = scheme.by_nodes(int(count.value or 0)) if scheme else None
            reason = "the number of positive nodes"
            if count.value == 0:
                category, reason = "N0", "nodes that are all negative"
            elif organ == "C34":
                category, reason = lung_category(report, count), "the station of the positive nodes"
            if category:
                edition = f"AJCC {scheme.edition}" if scheme else "AJCC 7 and 8"
                yield Choice(category, count.score, count.places, f"{edition}: from {reason}")

    return pool("n", outcomes())


def lung_category(report: Report, count: Choice) -> str:
    """N2 if the station named last before a positive count is in the mediastinum."""

    def last(pattern: re.Pattern[str], words: str) -> int:
        return max((match.end() for match in pattern.finditer(words)), default=-1)

    words = report.text.before(count.places[0].end, 150)
    return "N2" if last(MEDIASTINAL, words) > last(HILAR, words) else "N1"
