"""The parts of a report: its sections, and the specimens that it gives a diagnosis for."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from .text import Place, ReportText

HEADINGS = {
    "history": r"clinical (?:history|information|data|diagnos[ie]s|impression|notes?|details"
    r"|summary|findings|indications?)(?:(?: ?/ ?| and )(?:diagnos[ie]s|history))?"
    r"|(?:patient|pertinent|relevant|medical) history|(?:history|indications?|clinical) ?:"
    r"|p(?:re|ost) ?-? ?op(?:erative)? (?:diagnos[ie]s|dx)",
    "frozen": r"(?:intra ?-?operative|frozen(?: section)?) (?:consult\w*|diagnos[ie]s)",
    "gross": r"gross (?:description|examination|pathology|findings)|gross ?:|macroscop(?:y|ic)\b",
    "diagnosis": r"(?:final|(?:histo)?patholog\w+|microscopic|histolog\w+) diagnos[ie]s"
    r"|(?:diagnos[ie]s|conclusions?|impression|interpretation|summary|results?) ?(?:\(e?s\))? ?:"
    r"|(?<!\bthe )(?<!above )(?<!\bof )(?<!\ba )diagnos[ie]s\b(?! (?:of|is|was|discrep))",
    "microscopic": r"microscop(?:ic (?:description|examination|findings)|y\b|ic ?:)",
    "synoptic": r"synop(?:tic|sis)|case summary|checklist|template|(?:staging|tumor) summary"
    r"|summary of patholog",
    "comment": r"(?:comments?|notes?) ?:",
    "addendum": r"(?<!see )(?<!an )addendum|amended|amendment|supplementa\w+ report|corrected",
    "specimens": r"specimens? ?(?:\(s\))? ?(?:(?:received|submitted) ?)?:|tissues? submitted",
}
HEADING = re.compile(
    r"\b(?:{})".format("|".join(f"(?P<{name}>{pattern})" for name, pattern in HEADINGS.items()))
)
RESECTION = r"\w+ectomy|resection|resected|excision(?:al)?|exenteration|enucleation|whipple|wedge"
BIOPSY = r"biops(?:y|ies)|bx|curett\w+|aspirat\w+|cytology|smear|brushings?|turbt|turp|polypectomy"
PROCEDURE = re.compile(rf"\b(?:(?P<biopsy>{BIOPSY}|transurethral resection)|{RESECTION})\b")
# "Left breast, mastectomy (after chemotherapy):"
SPECIMEN_END = re.compile(rf"\b(?:{BIOPSY}|{RESECTION}|dissection)\b[^:;]{{0,40}}?(?::| -(?= ))")
# A history that no heading closes is taken to end after this many characters.
LONGEST_HISTORY = 300


@dataclass(frozen=True)
class Specimen:
    heading: Place
    end: int


class Outline:
    def __init__(self, text: ReportText) -> None:
        headings = list(HEADING.finditer(text.flat))
        openings = [heading.start() for heading in headings]
        labels = []
        for match in SPECIMEN_END.finditer(text.flat):
            if not text.has_stop(match.start(), match.end() - 2):
                start = text.clause(Place(*match.span()), 90).start
                # "A. LEFT BREAST," may stand on the line before "MASTECTOMY:".
                if text.before(start, 2) == ", ":
                    start = text.clause(Place(start - 2, start - 1), 90).start
                colon = text.flat.rfind(":", start, match.start())
                labels.append(Place(max(start, colon + 1), match.end()))
        label_starts = [label.start for label in labels]
        ends = sorted([*openings, *label_starts, len(text.flat)])
        self.specimens = [
            Specimen(label, ends[min(bisect_right(ends, label.end - 1), len(ends) - 1)])
            for label in labels
        ]
        self.specimen_starts = label_starts
        self.starts, self.names = [0], ["opening"]
        self.unclosed: set[int] = set()  # The histories whose end is a guess.
        for heading, following in zip(headings, [*openings[1:], len(text.flat)], strict=False):
            self.starts.append(heading.start())
            self.names.append(str(heading.lastgroup))
            if heading.lastgroup == "history":
                # A specimen that follows the heading at once is part of the history.
                first_end = text.clause(Place(heading.end() + 2, heading.end() + 3), 300).end
                later = ends[min(bisect_right(ends, first_end), len(ends) - 1)]
                if (end := min(later, heading.end() + LONGEST_HISTORY)) < following:
                    self.unclosed |= {len(self.starts) - 1} if end < later else set()
                    self.starts.append(end)
                    self.names.append("opening")

    def section_number(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def section(self, offset: int) -> str:
        return self.names[self.section_number(offset)]

    def specimen(self, offset: int) -> Specimen | None:
        number = bisect_right(self.specimen_starts, offset) - 1
        return (
            self.specimens[number] if number >= 0 and offset < self.specimens[number].end else None
        )
