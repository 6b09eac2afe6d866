"""Telling apart the tumours of a report that has more than one."""

from collections import defaultdict
from dataclasses import dataclass

from .fields.diagnosis import GENERAL, family
from .report import VAGUE, Report
from .terms import codes
from .text import Place

# A tumour on each side of these is two tumours. In the ovaries, it is one.
SEPARATE_SIDES = codes("C07 C34 C44 C50 C62 C64 C69 C74")
# The sites through which one tumour commonly spreads without being called a metastasis.
NEIGHBOURS = [codes("C00-C14 C30-C33"), codes("C18-C21"), codes("C48 C53-C57"), codes("C15 C16")]
NEIGHBOURS += [codes("C17 C22-C25"), codes("C34 C37 C38"), codes("C65-C68")]
# These are sampled for what has spread to them.
SECONDARY = codes("C41 C48 C49 C77")


@dataclass(frozen=True)
class Tumour:
    organ: str
    side: str | None
    specimens: list[Place]


def separate_tumours(report: Report) -> list[Tumour]:
    """One for each organ and side whose specimens are given a primary tumour of their own."""
    diagnoses = defaultdict(list)
    for tumour in report.tumours:
        specimen = report.outline.specimen(tumour.place.start)
        is_named = not tumour.metastatic and tumour.entry.code not in (VAGUE, "8010/3")
        # A diagnosis follows its heading closely. Further on, it may be a comment.
        if specimen and is_named and tumour.place.start - specimen.heading.end < 150:
            diagnoses[specimen.heading].append(tumour.entry.code)
    labels = {
        specimen.heading: read_label(report, specimen.heading)
        for specimen in report.outline.specimens
    }
    found: dict[tuple[str, str | None], str] = {}
    for heading, (code, *_) in diagnoses.items():
        organ, side = labels[heading]
        if organ and all(differ(organ, side, code, *key, other) for key, other in found.items()):
            found[organ, side] = code
    if len(found) < 2:
        return []

    def belongs(label: tuple[str | None, str | None], organ: str, side: str | None) -> bool:
        return label == (organ, side) or (side is not None and label == (None, side))

    return [
        Tumour(
            organ,
            side,
            [
                Place(specimen.heading.start, specimen.end)
                for specimen in report.outline.specimens
                if belongs(labels[specimen.heading], organ, side)
            ],
        )
        for organ, side in found
    ]


def read_label(report: Report, heading: Place) -> tuple[str | None, str | None]:
    sites = [site.code for site in report.sites_within(heading) if site.named]
    organ = sites[0] if sites and not SECONDARY.intersection(sites) else None
    sides = {side for _, side in report.sides_within(heading)}
    paired = organ is None or organ in SEPARATE_SIDES
    return organ, sides.pop() if paired and sides in ({"left"}, {"right"}) else None


def differ(
    organ: str, side: str | None, code: str, organ2: str, side2: str | None, code2: str
) -> bool:
    if organ == organ2:
        return {side, side2} == {"left", "right"}
    if family(code) != family(code2):
        return True
    if any({organ, organ2} <= group for group in NEIGHBOURS):
        return False
    return code != code2 and not (code in GENERAL and code2 in GENERAL)
