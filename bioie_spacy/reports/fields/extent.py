"""Structures whose invasion sets the T category. The network reads whether they are invaded."""

import re
from collections.abc import Iterator

from ..proposal import Proposal
from ..report import Report
from ..staging import SPARED, get_scheme
from ..text import Place

CUES = re.compile(
    r"\b(?:(?P<denies>no|not|without|negative|free|uninvolved|absent|none|unremarkable|benign)\b"
    r"|(?P<limits>confined|limited|abut|close|near|bulg|margin|up to|within)"
    r"|(?P<affirms>inva[ds]|infiltrat|involv|exten[ds]|penetrat|through|into|present|yes|positive))"
)
DENIED_BEFORE = re.compile(
    r"\b(?:no|not|without|negative for|free of|absence of)(?: (?!but\b)[\w-]+){0,6} $"
)
DENIED_AFTER = re.compile(
    r"[\w ]{0,35}?(?P<colon> ?:)? ?\b(?:free|not (?:identified|involved|invaded|present|seen)"
    r"|uninvolved|negative|absent|unremarkable|(?<=: )(?:no|none))\b"
)


def propose_extent(report: Report, organ: str | None) -> Iterator[Proposal]:
    if not (scheme := get_scheme(report, organ)):
        return
    for category, pattern in scheme.extents.items():
        for match in re.finditer(rf"\b(?:{pattern})", report.flat):
            if not report.is_history(match.start()):
                place = Place(*match.span())
                clues = ((category, match[0][:9]), *read_cues(report, place))
                value = SPARED if is_spared(report, place) else category
                yield Proposal("extent", value, (place,), "extent", clues)


def read_cues(report: Report, place: Place) -> Iterator[tuple[str, ...]]:
    """The kinds of cue in the clause before the structure, then the first two after it."""
    before = report.flat[report.text.clause(place, 70).start : place.start]
    yield ("before", *sorted({str(cue.lastgroup) for cue in CUES.finditer(before)}))
    after = CUES.finditer(report.flat, place.end, place.end + 45)
    yield ("after", *[str(cue.lastgroup) for cue in after][:2])


def is_spared(report: Report, place: Place) -> bool:
    """Whether the report says in so many words that the structure is not invaded."""
    clause = report.text.clause(place, 70)
    before = report.flat[clause.start : place.start]
    after = DENIED_AFTER.match(report.flat, place.end, clause.end)
    affirmed = any(cue["affirms"] for cue in CUES.finditer(before))
    return bool(DENIED_BEFORE.search(before) or (after and (after["colon"] or not affirmed)))
