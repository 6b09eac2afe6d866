"""The organ and its side. Both are the primary tumour's."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..proposal import Proposal
from ..report import VAGUE, Report, SiteMention
from ..terms import SITES, codes
from ..text import Place

MOUTH_AND_THROAT = codes("C00-C06 C09 C10")
OVERLAP_RULE = "ICD-O-3: a tumour over several sites of the mouth and pharynx"
PRIMARY_BEFORE = re.compile(
    r"\b(?:from|origin\w*(?: in| from)?|primary(?: site)?(?: in| of|:)?|metastatic|consistent with"
    r"|compatible with|favou?r\w*)(?: (?:an?|the|patient's|known|primary|left|right))* $"
)
PRIMARY_AFTER = re.compile(r"(?: \w+){0,2}? (?:primary|origin)\b")
ORIGIN = re.compile(
    r"\b(?:(?:consistent|compatible) with|known|from|favou?r\w*) (?:[\w'-]+ ){0,5}$"
)
LYMPHOID = "9590"


def is_metastasis(report: Report) -> bool:
    """Whether each tumour that the report diagnoses has come from elsewhere."""
    if not any(tumour.metastatic and tumour.entry.code != VAGUE for tumour in report.tumours):
        return False
    return all(
        tumour.metastatic or ORIGIN.search(report.text.before(tumour.place.start, 60))
        for tumour in report.tumours
        if tumour.entry.code != VAGUE
    )


def names_primary(report: Report, site: SiteMention) -> bool:
    before = PRIMARY_BEFORE.search(report.text.before(site.place.start, 60))
    return bool(before or PRIMARY_AFTER.match(report.flat, site.place.end))


def propose_organ(report: Report) -> Iterator[Proposal]:
    metastasis = is_metastasis(report)
    implied = {tumour.entry.implies for tumour in report.tumours}
    specific = [tumour.entry.code for tumour in report.tumours if tumour.entry.code[:4] > "8010"]
    usual = max(sorted(set(specific)), key=specific.count, default="")
    # Carcinoma in a lymph node has always come from elsewhere.
    nodal = not report.tumours or usual >= LYMPHOID
    for site in report.sites:
        primary = names_primary(report, site)
        if (site.code != "C77" or nodal) and (primary or not metastasis):
            word = report.flat[slice(*site.place)]
            clues = ((site.code in implied, primary), (site.code, usual[:3]), (site.code, word))
            rule = None if site.named else "the site that these words suggest"
            kind = "site" if site.named else "hint"
            yield Proposal(
                "organ", site.code, (site.place,), kind, clues, rule, SITES[site.code].name
            )
    for tumour in report.tumours:
        if code := tumour.entry.implies:
            rule = "the usual site of this tumour"
            yield Proposal("organ", code, (tumour.place,), "implied", (), rule, SITES[code].name)
    oral = {site.code: site.place for site in report.sites[::-1] if site.code in MOUTH_AND_THROAT}
    if len(oral) > 1 and not metastasis:
        places = tuple(sorted(oral.values()))
        yield Proposal(
            "organ", "C14", places, "overlap", (len(oral),), OVERLAP_RULE, SITES["C14"].name
        )


def propose_laterality(report: Report, organ: str | None) -> Iterator[Proposal]:
    if organ not in SITES or not SITES[organ].paired:
        return
    own = [site for site in report.sites if site.code == organ]
    if metastasis := is_metastasis(report):
        own = [site for site in own if names_primary(report, site)]
    starts, ends = {site.place.start for site in own}, {site.place.end for site in own}

    def is_beside(place: Place, reach: int) -> bool:
        return any(place.end + gap in starts or place.start - gap in ends for gap in range(reach))

    def has_tumour(place: Place) -> bool:
        before, after = report.tumours_around(place.start)
        following = bisect_right(report.sides, place, key=lambda side: side[0])
        limit = min(
            [place.end + 150, *(p.start for p, _ in report.sides[following : following + 1])]
        )
        return bool(
            after
            and after.place.start < limit + 15
            or before
            and place.start - before.place.end < 30
        )

    beside = [(place, side) for place, side in report.sides if is_beside(place, 28)]
    diseased = {side: place for place, side in beside if has_tumour(place)}
    seen = {side for _, side in report.sides}
    for place, side in report.sides:
        if (adjacent := is_beside(place, 4)) or not metastasis:
            clues = ((adjacent, is_beside(place, 28), len(seen)), (side in diseased, len(diseased)))
            yield Proposal("laterality", side, (place,), "side", (*clues, side == "bilateral"))
    if organ == "C56" and {"left", "right"} <= seen:
        for place, side in beside:
            places = (place, *(other for name, other in diseased.items() if name != side))
            both = (("both", *sorted(diseased)), ("both", side in diseased))
            yield Proposal(
                "laterality", "bilateral", places, "both", both, "tumour in both ovaries"
            )
