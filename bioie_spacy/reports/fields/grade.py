"""Histological grade, and Gleason's patterns. Of a range, the highest counts."""

import re
from collections.abc import Iterator

from ..proposal import Proposal
from ..report import Report
from ..terms import codes
from ..text import Place

LEVELS = {"i": 1, "l": 1, "ii": 2, "ll": 2, "il": 2, "li": 2, "11": 2, "iii": 3, "lll": 3, "ill": 3}
LEVELS |= {"111": 3, "iil": 3, "iv": 4, "one": 1, "two": 2, "three": 3, "four": 4}
LEVELS |= {str(level): level for level in range(1, 5)}
LEVEL = rf"(?:{'|'.join(sorted(LEVELS, key=len, reverse=True))})(?![a-z\d]|\.\d| ?\+)"
SCALE = rf"(?: ?\(?(?:/|of|out of) ?{LEVEL}\)?)?"
NUMBERED = re.compile(
    r"\b(?:(?P<word>grades?|grading|fuhrman|who|figo|differentiation|worst)(?! group)"
    r"(?:[ :=,()'-]|\b(?:is|of|s|nuclear|histologic(?:al)?|fuhrman|who|isup|figo|nottingham"
    r"|modified"
    r"|edmondson|steiner|varies|ranges|ranging|from|predominantly|mostly|overall|score|the"
    r"|tumor)\b){0,12}?g? ?"
    rf"|(?:nh)?g ?-?)(?P<low>{LEVEL}){SCALE}"
    rf"(?:(?: ?(?:-|to|and|or|,? ?focally|,? ?with focal) ?)(?:grade |g)?(?P<high>{LEVEL}))?"
)
DEGREES = {"well": 1, "mod": 2, "poor": 3, "undiff": 4}
DEGREE = r"(?:well|moderate(?:ly)?(?: well)?|mod|poor(?:ly)?)"
DIFFERENTIATED = re.compile(
    rf"\b(?:{DEGREE}(?:[ -]+differentiated)?(?:[ -]*(?:to|and|/|-)[ -]*(?:focally )?))?"
    rf"(?:(?P<degree>{DEGREE})[ -]*diff\w*|(?P<un>undifferentiated))"
    rf"|\b(?:differentiation|grade) ?: ?(?:{DEGREE} to )?(?P<answer>{DEGREE})\b(?![ -]*(?:diff|to))"
)
TIERED = re.compile(
    r"\b(?P<tier>low|intermediate|high)[ -](?:(?:nuclear|histologic(?:al)?|combined) )*grade"
    r"(?! (?:\w+ )?(?:dysplasia|intraepithelial|pin|squamous intra))"
    r"|\bgrade[^:]{0,25}: ?(?P<answer>low|intermediate|high)\b(?![ -]grade)"
)
SCORE = re.compile(
    r"\b(?:(?:nottingham|richardson|sbr|elston|total|combined|overall)[a-z ()-]{0,25}?"
    r"(?:score|grade)|score)[ :=(]+(?:of |is )?(?:\d ?\+ ?\d ?\+ ?\d ?= ?)?(?P<sum>[3-9])"
    r"(?P<of> ?(?:/|of|out of) ?9)?(?![\d.+])"
)
OVERALL = re.compile(r"nottingham|richardson|elston|sbr|overall|combined|histolog\w+ grade|nhg")
NOT_INVASIVE = re.compile(r"in[ -]situ|dcis|lcis|intraductal|dysplasia|intraepithelial")
INVASIVE = re.compile(r"invasive|infiltrating")
BY_TUMOUR = {"9400/3": 2, "9450/3": 2, "9382/3": 2, "9401/3": 3, "9451/3": 3, "9440/3": 4}
BLADDER, THREE_TIERS = codes("C65-C68"), codes("C48 C50 C53-C57")

PATTERNS = re.compile(r"(?<![\d.+])([1-5]) ?\)? ?(?:\+|plus) ?\(?([1-5])(?![\d+]|\.\d)")
PATTERN_WORDS = (
    r"(?:[ :=()-]|\b(?:gleason|s|pattern|grade|score|predominant|worst|remaining|is)\b|')*"
)
PRIMARY = re.compile(
    rf"\bprimary{PATTERN_WORDS}([1-5])\b.{{0,80}}?\bsecondary{PATTERN_WORDS}([1-5])\b"
)


def propose_grade(report: Report, organ: str | None) -> Iterator[Proposal]:
    if organ == "C61":
        return
    flat = report.flat

    def graded(place: Place, value: str, kind: str, rule: str | None = None) -> Iterator[Proposal]:
        if report.is_history(place.start):
            return
        around = flat[max(place.start - 35, 0) : place.end]
        nuclear = "nuclear" in around[-len(flat[slice(*place)]) - 12 :]
        in_situ = is_of_in_situ(report, place) and all(t.behaviour == "3" for t in report.tumours)
        overall = bool(OVERALL.search(around)) and not nuclear
        clues = ((nuclear, organ == "C50", overall), in_situ, (kind, value, organ))
        anchored = (overall or kind == "differentiation") and not in_situ
        yield Proposal("grade", value, (place,), kind, clues, rule, anchored=anchored)
        if organ in BLADDER and value[0] == "G":
            tier = "low" if value == "G1" else "high"
            rule = "WHO 2004 grade of urothelial carcinoma"
            yield Proposal("grade", tier, (place,), f"{kind} as tier", clues, rule)
        elif organ in THREE_TIERS and value in ("low", "high"):
            number = "G1" if value == "low" else "G3"
            rule = f"{value} grade on a scale of three"
            yield Proposal("grade", number, (place,), f"{kind} as number", clues, rule)

    for match in NUMBERED.finditer(flat):
        if not match["word"] and not match["low"].isdigit() and " " not in match[0][:2]:
            continue
        level = max(LEVELS[match["low"]], LEVELS.get(match["high"], 0))
        kind = (match["word"] or "g") + (" range" if match["high"] else "")
        yield from graded(Place(*match.span()), f"G{level}", kind)
    for match in DIFFERENTIATED.finditer(flat):
        word = match["degree"] or match["un"] or match["answer"]
        level = next(level for start, level in DEGREES.items() if word.startswith(start))
        yield from graded(Place(*match.span()), f"G{level}", "differentiation")
    for match in TIERED.finditer(flat):
        tier = match["tier"] or match["answer"]
        yield from graded(Place(*match.span()), tier.replace("intermediate", "G2"), "tier")
    for match in SCORE.finditer(flat) if organ == "C50" else []:
        if match["of"] or (not match[0].startswith("score") and match["sum"] != "3"):
            level = 1 + (match["sum"] > "5") + (match["sum"] > "7")
            yield from graded(Place(*match.span()), f"G{level}", "score", "Nottingham score")
    for tumour in report.tumours:
        code = tumour.entry.code
        if code in BY_TUMOUR:
            anaplastic = "anaplastic" in report.text.before(tumour.place.start, 20)
            level = max(BY_TUMOUR[code], 3 * anaplastic)
            yield from graded(tumour.place, f"G{level}", "tumour", "WHO 2007 grade of this glioma")
        elif code == "8441/3" and organ in ("C54", "C55"):
            rule = "serous carcinoma of the uterus is high grade"
            yield from graded(tumour.place, "G3", "tumour", rule)


def is_of_in_situ(report: Report, place: Place) -> bool:
    """Whether the last thing named before the grade, or the thing right after it, is in situ."""
    after = report.flat[place.end : min(place.end + 30, report.text.clause(place).end)]
    if NOT_INVASIVE.search(after) and not INVASIVE.search(after) and after[:1] == " ":
        return not re.match(r" (?:with|and)\b", after)
    before = report.text.before(place.start, 100)

    def last(pattern: re.Pattern[str]) -> int:
        return max((match.end() for match in pattern.finditer(before)), default=-1)

    return last(NOT_INVASIVE) > last(INVASIVE) + 20


def propose_gleason(report: Report) -> Iterator[Proposal]:
    if "gleason" not in report.flat:
        return
    for kind, pattern in (("sum", PATTERNS), ("primary and secondary", PRIMARY)):
        for match in pattern.finditer(report.flat):
            if not report.is_history(match.start()):
                value = f"{match[1]}+{match[2]}"
                near = "gleason" in report.text.before(match.end(), 100)
                yield Proposal("gleason", value, (Place(*match.span()),), kind, (near,))
