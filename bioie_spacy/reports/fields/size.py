"""The tumour's greatest dimension."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..proposal import Proposal
from ..report import Report
from ..text import Place

NUMBER = r"(?:\d{1,3}(?:\.\d+|,\d{1,2})?|\.\d)"
UNIT = r"(?:cms?|em|crn|mm|centimet(?:er|re)s?|millimet(?:er|re)s?)"
# "4 x 3", and "4 cm in length and 3 cm in width".
TIMES = (
    r"(?: ?(?:x|by) ?|(?: in length| long)(?:,? and|,| x| by) (?=[\d.]+ ?[cm]m (?:in width"
    r"|wide))|[;,]? width(?: is|:) )"
)
MEASURE = re.compile(
    rf"(?<![\d.,])(?P<numbers>{NUMBER}(?:(?: ?{UNIT})?{TIMES}{NUMBER}){{0,2}})(?![\d])"
    rf"(?:[ -]?(?P<unit>{UNIT})(?![a-su-z\d]))?"
)
# "Size (cm): 3.5"
UNIT_BEFORE = re.compile(rf"\b(?:size|dimensions?|diameter)[^:\d]{{0,30}}\b({UNIT})\b\)? ?:? ?$")
ANCHOR = re.compile(
    r"\b(?:(?:tumor|carcinoma|neoplasm|invasive|lesion) (?:size|diameter|dimensions?)"
    r"|size of (?:the )?(?:largest |main )?(?:primary )?(?:tumor|invasi\w+|carcinoma|neoplasm))"
    r"(?:[ :,()-]|\b(?:is|greatest|largest|maxim\w+|dimensions?|diameter|carcinoma|component"
    r"|tumor|of|invasive|focus|approximately|dominant|nodule|the)\b)*$"
)
# What a measure may be the size of.
SUBJECT = re.compile(
    r"\b(?:(?P<other>margins?|depth|deep|thick\w*|distance|breslow|clearance|nodes?|dcis"
    r"|metasta\w+(?: tumor)?|situ|intraductal|adenomas?|cysts?|leiomyoma\w*|hyperplas\w+"
    r"|thrombus|deposits?)"
    r"|(?P<cancer>\w*carcinomas?|\w*sarcoma|melanoma|seminoma|thymoma|\w+cytoma|mesothelioma)"
    r"|(?P<lump>tumors?|neoplasm|mass|lesion|nodule|ulcer)"
    r"|(?P<specimen>specimens?|received|weigh\w*|grams?|segment|portion|pieces?|fragments?"
    r"|ellipse|aggregat\w+|tissue|gland))\b"
)
ORGAN = re.compile(r" (?:right |left )?(?:lobe|kidney|breast|thyroid|uterus|ovary|isthmus)\b")
DISTANCE = re.compile(r" ?\)? ?(?:away )?(?:from|of the|to the|distal to|proximal to|clearance)\b")
LIMIT = re.compile(r"(?:more than|less than|greater than|within|[<>≤≥]=?) ?$")
NOT_A_SIZE = re.compile(r"\b(?:depth|thickness|breslow|clearance)(?: of| invasion| is| ?:)* ?$")
LIMIT_AFTER = re.compile(r" or (?:less|more|smaller)")
MEASURE_UNIT = re.compile(rf"\d ?{UNIT}\b")
OTHER_MEASURE = re.compile(r"\)? (?:in )?(?:depth|deep|thick|into|beyond|of \d)")
JOINT = re.compile(r" ?(?:,|,? ?and|to) ")
LARGEST_MM = 600


def propose_size(report: Report) -> list[Proposal]:
    """Of the foci that a report lists for one tumour, only the largest is proposed."""
    kept: list[Proposal] = []
    listed = None  # The first measure of the list, and where the list ends.
    for proposal in read_measures(report):
        place = proposal.places[0]
        if listed and JOINT.fullmatch(report.flat, listed[1], place.start):
            if float(proposal.value or 0) > float(kept[-1].value or 0):
                kept[-1] = replace(listed[0], value=proposal.value, places=proposal.places)
            listed = listed[0], place.end
        else:
            kept.append(proposal)
            listed = (proposal, place.end) if proposal.anchored else None
    return kept


def read_measures(report: Report) -> Iterator[Proposal]:
    for match in MEASURE.finditer(report.flat):
        numbers = re.findall(rf"({NUMBER})(?: ?({UNIT}))?", match["numbers"])
        before = report.text.before(match.start(), 80)
        unit = match["unit"]
        if not unit and (heading := UNIT_BEFORE.search(before)):
            unit = heading[1]
        anchored, rule = bool(ANCHOR.search(before)), None
        if (
            not unit
            and anchored
            and re.fullmatch(r"\d(?:\.\d)?(?: ?x ?\d(?:\.\d)?)+|\d\.\d", match[0])
        ):
            unit, rule = "cm", "a size of under 10 with no unit is in centimetres"
        if not unit or LIMIT.search(before[-15:]) or report.is_history(match.start()):
            continue
        if NOT_A_SIZE.search(before) and not report.text.has_stop(match.start() - 1, match.start()):
            continue
        end = match.end()
        is_bound = DISTANCE.match(report.flat, end) or LIMIT_AFTER.match(report.flat, end)
        if is_bound and not report.text.has_stop(end, end + 1):
            continue
        size = max(
            round(float(number.replace(",", ".")) * (1 if (own or unit)[0] == "m" else 10), 1)
            for number, own in numbers
        )
        if 0 < size <= LARGEST_MM:
            place = Place(*match.span())
            subject = read_subject(report, place)
            anchored = anchored or subject[0] == "cancer"
            clues = ((anchored, len(numbers)), subject, (int(size).bit_length(), report.is_biopsy))
            value = int(size) if size.is_integer() else size
            yield Proposal("size_mm", value, (place,), "size", clues, rule, anchored=anchored)


def read_subject(report: Report, place: Place) -> tuple[str | None, str | None]:
    """The kind of thing that is named last before a measure, and right after it."""
    after = report.text.after(place.end, 40)
    following = SUBJECT.search(after)
    last = "specimen" if ORGAN.match(after) else following and following.lastgroup
    before = report.text.before(place.start, 70)
    named = list(SUBJECT.finditer(before))
    if not named or MEASURE_UNIT.search(before, named[-1].end()):
        return None, last
    first = named[-1].lastgroup
    if first == "cancer":
        # Only the size of the primary tumour, given as a part of its diagnosis, is that.
        start = place.start - len(before) + named[-1].end()
        tumour = report.tumours_around(start)[0]
        is_named = tumour and not tumour.metastatic and start - tumour.place.end < 5
        is_apart = report.text.has_stop(start, place.start - 3) or OTHER_MEASURE.match(after)
        first = first if is_named and not is_apart else "other cancer"
    return first, last
