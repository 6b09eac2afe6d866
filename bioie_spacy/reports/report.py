"""A report with the things that every field looks at: its outline, sites and tumours."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from .assertions import Status, get_status
from .sections import PROCEDURE, Outline
from .terms import MORPHOLOGIES, SITES, Morphology
from .text import Phrases, Place, ReportText

SITE_TERMS = Phrases(
    (term, (site.code, term in site.terms))
    for site in SITES.values()
    for term in site.terms + site.hints
)
TUMOUR_TERMS = Phrases((term, entry) for entry in MORPHOLOGIES for term in entry.terms)
# Names that the lists lack, but whose ending shows a cancer.
UNLISTED = re.compile(r"\b[a-z]+(?:carcinoma|sarcoma|blastoma)\b")
UNKNOWN = Morphology("/3", "", (), "", frozenset(), ())
# Words that name a cancer in a form, a heading or an address as often as in a diagnosis.
VAGUE = "8000/3"
NOT_A_DIAGNOSIS = re.compile(
    r" ?(?:cent(?:er|re)|registry|institute|protocol|staging|screening|case summary|checklist"
    r"|hospital|society|hist[oa]\w*|antigen|risk|research|template|\(?p?m\)|:)"
)
METASTATIC = re.compile(r"\b(?:metasta\w+|secondary)(?: [\w-]+){0,4} $")
IN_SITU = re.compile(
    r"(?: ?[,(] ?| )(?:in[ -]situ|non[ -]?invasive)\b(?! (?:and|&|component|hybrid))"
)
INVASIVE_TOO = re.compile(r"\b(?:invasive|infiltrating)\)? (?:and|&) $")
SIDE = re.compile(
    r"\b(?:(?P<left>left|lt|lul|lll|sinistr\w+|\(l\)|l(?= (?:breast|kidney|lung|ovary)))"
    r"|(?P<right>right|rt|rul|rml|rll|dextr\w+|\(r\)|r(?= (?:breast|kidney|lung|ovary)))"
    r"|(?P<bilateral>bilateral(?:ly)?|both))\b"
)
# Beside these, "cervical" says nothing of the uterus.
NECK = re.compile(r"(?<!bladder )\bneck\b|jugular|cervical (?:lymph|node|spin|vertebra|o?esophag)")
RECENT = re.compile(
    r"\b(?:8th|eighth|9th|ninth|8) ed|\b(?:ajcc|uicc|tnm)[ ,(v]{0,3}[89](?:th)?\b"
    r"|(?:\d[/-]|\bsp?-?|(?:\d,|[a-z]{3}) )20(?:1[89]|[2-9]\d)\b(?! ?(?:g|mg|ml|cc))"
    r"|\b20(?:1[89]|[2-9]\d)-\d\d-"
)


@dataclass(frozen=True)
class SiteMention:
    place: Place
    code: str
    named: bool  # Or only hinted at.


@dataclass(frozen=True)
class TumourMention:
    place: Place
    entry: Morphology
    behaviour: str
    status: Status
    metastatic: bool


class Report:
    def __init__(self, text: str) -> None:
        self.text = ReportText(text)
        self.flat = self.text.flat
        self.outline = Outline(self.text)
        in_neck = bool(NECK.search(self.flat))
        self.sites = [
            SiteMention(place, *meaning)
            for place, meanings in SITE_TERMS.find(self.text)
            for meaning in meanings
            if not (in_neck and self.flat[slice(*place)] == "cervical")
        ]
        self.sides = [(Place(*m.span()), str(m.lastgroup)) for m in SIDE.finditer(self.flat)]
        found = {
            place: entries[0]
            for place, entries in TUMOUR_TERMS.find(self.text)
            # An abbreviation that hangs on a number is OCR's debris.
            if place.end - place.start > 5 or not self.text.before(place.start, 1).isdigit()
        }
        ends = {place.end for place in found}
        found |= {
            Place(*m.span()): UNKNOWN for m in UNLISTED.finditer(self.flat) if m.end() not in ends
        }
        self.mentions = [
            self.describe(place, entry)
            for place, entry in sorted(found.items(), key=lambda item: item[0])
            if entry.code != VAGUE or not NOT_A_DIAGNOSIS.match(self.flat, place.end)
        ]

    def without(self, places: Iterable[Place]) -> "Report":
        """The report with blanks in these places."""
        characters = list(self.text.masked)
        for start, end in map(self.text.source, places):
            characters[start:end] = " " * (end - start)
        return Report("".join(characters))

    def sites_within(self, place: Place) -> list[SiteMention]:
        first, last = (bisect_left(self.sites, i, key=lambda site: site.place.start) for i in place)
        return self.sites[first:last]

    def sides_within(self, place: Place) -> list[tuple[Place, str]]:
        first, last = (bisect_left(self.sides, i, key=lambda side: side[0].start) for i in place)
        return self.sides[first:last]

    def describe(self, place: Place, entry: Morphology) -> TumourMention:
        before = self.text.before(place.start, 60)
        behaviour = entry.behaviour
        if behaviour == "2" and INVASIVE_TOO.search(before):
            behaviour = "3"
        elif behaviour == "3" and not re.search(
            r"(?<!non-)\b(?:invasive|infiltrating) ", before[-30:]
        ):
            follows = IN_SITU.match(self.flat, place.end)
            if follows and not self.text.has_stop(place.end, follows.end() - 5):
                behaviour = "2"
        if re.search(r"\bnon[ -]?invasive(?: [\w-]+){0,3} $", before) and behaviour == "3":
            behaviour = "2"
        metastatic = METASTATIC.search(before) or "metasta" in self.flat[slice(*place)]
        return TumourMention(
            place, entry, behaviour, get_status(self.text, place), bool(metastatic)
        )

    def is_history(self, offset: int) -> bool:
        """Whether this is what the clinician wrote, in a report that goes on to say more."""
        return self.outline.section(offset) == "history" and offset < self.outline.starts[-1]

    @cached_property
    def present(self) -> list[TumourMention]:
        """The tumours that the pathologist affirms or suspects."""
        return [
            mention
            for mention in self.mentions
            if mention.status in ("affirmed", "uncertain")
            and not self.is_history(mention.place.start)
        ]

    @cached_property
    def tumours(self) -> list[TumourMention]:
        """The affirmed mentions of the gravest behaviour that the report has."""
        affirmed = [mention for mention in self.present if mention.status == "affirmed"]
        # "Cancer" alone doesn't outweigh a diagnosis of carcinoma in situ.
        named = [m for m in affirmed if m.entry.code != VAGUE and m.behaviour != "1"] or affirmed
        gravest = max((mention.behaviour for mention in named), default="")
        return [mention for mention in affirmed if mention.behaviour == gravest]

    @cached_property
    def tumour_starts(self) -> list[int]:
        return [tumour.place.start for tumour in self.tumours]

    def tumours_around(self, offset: int) -> tuple[TumourMention | None, TumourMention | None]:
        """The last of `tumours` before the offset, and the first at or after it."""
        number = bisect_left(self.tumour_starts, offset)
        return (
            self.tumours[number - 1] if number else None,
            self.tumours[number] if number < len(self.tumours) else None,
        )

    @cached_property
    def is_recent(self) -> bool:
        """Whether it cites AJCC's 8th edition or a later one, or is dated 2018 or later."""
        return bool(RECENT.search(self.flat))

    @cached_property
    def is_biopsy(self) -> bool:
        """Whether a biopsy is all that was taken."""
        taken = [m for m in PROCEDURE.finditer(self.flat) if not self.is_history(m.start())]
        return bool(taken) and all(match["biopsy"] for match in taken)
