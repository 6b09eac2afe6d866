"""The tumour's greatest dimension."""

import re
from collections.abc import Iterator

from ..proposal import Proposal
from ..report import Report
from ..text import Place

NUMBER = r"(?:\d{1,3}(?:[.,]\d{1,2})?|\.\d)"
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
    r"|size of (?:the )?(?:largest |main )?(?:tumor|invasi\w+|carcinoma|neoplasm))"
    r"(?:[ :,()-]|\b(?:is|greatest|largest|maxim\w+|dimensions?|diameter|carcinoma|component"
    r"|tumor|of|invasive|focus|approximately|dominant|nodule|the)\b)*$"
)
DISTANCE = re.compile(r" ?\)? ?(?:away )?(?:from|of the|to the|distal to|proximal to|clearance)\b")
LIMIT = re.compile(r"(?:more than|less than|greater than|within|[<>≤≥]=?) ?$")
LIMIT_AFTER = re.compile(r" or (?:less|more|smaller)")
LARGEST_MM = 600


def propose_size(report: Report) -> Iterator[Proposal]:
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
        end = match.end()
        is_bound = DISTANCE.match(report.flat, end) or LIMIT_AFTER.match(report.flat, end)
        if is_bound and not report.text.has_stop(end, end + 1):
            continue
        size = max(
            round(float(number.replace(",", ".")) * (1 if (own or unit)[0] == "m" else 10), 1)
            for number, own in numbers
        )
        if 0 < size <= LARGEST_MM:
            clues = ((anchored, len(numbers)), int(size).bit_length(), report.is_biopsy)
            value = int(size) if size.is_integer() else size
            place = Place(*match.span())
            yield Proposal("size_mm", value, (place,), "size", clues, rule, anchored=anchored)
