"""Whether a report affirms a thing that it names, after NegEx (Chapman et al. 2001).

Only words from a closed list may stand between a cue and its term, so that a cue never reaches
into the next statement when the line breaks are lost.
"""

import re
from typing import Literal

from .text import Place, ReportText

Status = Literal["affirmed", "negated", "uncertain", "past"]

FILLER = (
    r"(?:evidence|signs?|features?|foci|focus|areas?|presence|involvement|infiltration|invasion"
    r"|of|for|by|an?|any|the|or|and|nor|with|definit\w+|obvious|overt|further|additional|other"
    r"|diagnostic|convincing|unequivocal|significant|\w+logic(?:al)?|\w+scopic|gross|residual"
    r"|recurrent|viable|invasive|infiltrating|metastatic|micrometastatic|malignant|primary|in"
    r"|situ|high|low|grade|well|moderately|poorly|differentiated|\w+plasia|atypia|tumor|\w+oma"
    r"|malignancy|intraepithelial|lesion|left|right|bilateral|breast|mammary|lung|colon|colonic"
    r"|rectal|prostate|prostatic|ovarian|renal|thyroid|gastric|bladder|ductal|lobular|squamous"
    r"|cell|papillary|lymph|node|nodal|distant|regional|dcis|early|associated|underlying)"
)


def cue(words: str, filler: str = FILLER) -> re.Pattern[str]:
    return re.compile(rf"\b(?P<cue>{words})(?:(?: ?, ?|[ /-]){filler}){{0,8}}(?: ?[,:] ?|[ /-])$")


NEGATED = cue(
    r"no|not|negative for|neg for|free (?:of|from)|without|absence of|uninvolved by|nor|neither"
    r"|clear of|not (?:involved|identified|seen|diagnostic|show|reveal|contain|support)\w*"
    r"|(?:rules?|ruled|ruling) out(?= \w+ (?:was|is))|against|excludes?|lacks?"
)
UNCERTAIN = cue(
    r"suspicious|suspicion|suspected|suggestive|concerning|worrisome|possibl[ey]|probabl[ey]"
    r"|questionable|query|equivocal|indeterminate|indefinite|r/o|rule out|versus|vs"
    r"|(?:cannot|can not|can't|to) (?:\w+ly )?(?:exclude|rule out)|(?:evaluate|assess) for"
    r"|differential(?: diagnosis)?(?: includes?| is)?|possibility"
)
PAST = cue(
    r"(?:history|h/o|hx)(?: of)?(?: (?!with|residual|recurrent)[a-z]+){0,3}|s/p|status post"
    r"|prior|known|treated for|risk"
    r"|previous(?:ly)?(?: diagnosed| treated| resected)?|(?:ectomy|resection|therapy) for",
    filler=rf"(?!with|residual|recurrent){FILLER}",
)
VERB = r"(?: ?[:,-]| is| are| was| were| has been)? ?"
NEGATED_AFTER = re.compile(
    rf"(?: cells?| component)?{VERB}(?:not (?:identified|seen|present|found|detected|evident)"
    r"|absent|ruled out|excluded)\b|(?: ?: ?(?:none|negative|no)\b(?! \w+ (?:of|for)| for))|-free"
)
UNCERTAIN_AFTER = re.compile(
    rf"{VERB}(?:(?:can ?not|can't) be (?:\w+ly )?(?:excluded|ruled out)|not (?:\w+ly )?excluded"
    r"|suspected|a possibility)| ?\?"
)


def get_status(text: ReportText, place: Place) -> Status:
    before, after = text.before(place.start, 100), text.after(place.end, 50)

    def governs(pattern: re.Pattern[str], *, wraps: bool) -> bool:
        """With `wraps`, a stop may follow a word that can't end a statement."""
        match = pattern.search(before)
        if not match:
            return False
        start = place.start - len(before) + match.start()
        if not text.has_stop(start, place.start):
            return True
        opening = text.clause(place).start
        last = text.before(opening, 12).split()[-1]
        is_answer = text.before(start, 2).strip().endswith(":") and last == match["cue"]
        unfinished = (
            "of",
            "for",
            "or",
            "by",
            "no",
            "metastatic",
            "invasive",
            "residual",
            "without",
        )
        return wraps and last in unfinished and not is_answer

    def follows(pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(after)) and not text.has_stop(place.end, place.end + 1)

    if follows(UNCERTAIN_AFTER):
        return "uncertain"
    if governs(NEGATED, wraps=True) or follows(NEGATED_AFTER):
        return "negated"
    if governs(UNCERTAIN, wraps=True):
        return "uncertain"
    return "past" if governs(PAST, wraps=False) else "affirmed"
