"""The T, N and M categories that a report states."""

import re
from collections.abc import Iterator

from ..proposal import Proposal
from ..report import Report
from ..text import Place

# OCR reads 0 as o, and 1 as l or i.
VALUES = {
    "t": r"is|x|a(?![a-z])|[0-4oli](?: ?mic?|[a-e][12li]?(?!\d)| [a-d](?= |$)(?! [a-z]{3}))?",
    "n": r"x|[0-3oli](?: ?mic?|[a-c]| ?\(mic?\))?",
    "m": r"x|[01oli][a-d]?",
}
NOTE = r"(?: ?\( ?(?:m|\d|sn|s|f|mol ?[+-]|i ?[+-]|\d+ ?/ ?\d+) ?\)|\(?i[+-]\)?)"
PREFIX = r"(?:\(?[yrm]{1,2}\)? ?p|\(p\)|p ?\(?m\)|[pcyr])"
CATEGORY = re.compile(
    rf"(?P<prefix>{PREFIX}[ -]?)?(?:"
    + "|".join(
        rf"{letter}(?P<gap_{letter}> ?[:=-]? ?)(?P<{letter}>{v})" for letter, v in VALUES.items()
    )
    + rf")(?P<notes>{NOTE}*)(?=$|[^a-z\d.]|(?:y?p|c)?[nm][\dxoli]|[glvr]\d|lo(?:v|r|$))"
)
OPENING = re.compile(r"(?<![a-z\d])(?=[(pcyrm ]{0,4}[tnm] ?[:=-]? ?[\dxolia])[a-z(]")
JOINT = re.compile(
    r"[ ,;:/-]{0,3}(?:(?:\([^()]{0,20}\)|g[1-4x])[ ,;]{0,2})??(?=[(pcyr]{0,3} ?[nm])"
)
SPELT_OUT = re.compile(
    r"\b(?:(?P<a>[tnm])[ -](?:stage|category|classification)(?:,? patholog\w+)?"
    r"|(?:patholog\w+ |\(p|p)(?P<b>[tnm])\)?)[ :=]+(?P<value>(?:[0-4][a-d]?|x|is))(?![\w/]|\.\d"
    r"| ?[cm]m)"
)
STAGING = re.compile(
    r"stag|tnm|ajcc|uicc|primary tumor|regional|distant|\(p?[tnm]\)|classif|category|extent"
    r"|extension|patholog\w+ [tnm]\b|lymph nodes? ?:"
)
DEFINITION = re.compile(
    r" ?[:,(-] ?(?:tumor (?:[a-z]+s|more|>|<|\d|limited|confined)|no regional|metasta)"
)
NOT_A_STAGE = re.compile(r"[ -]?(?:weighted|vertebra|hyperint|hypoint|signal|flair|level|spin)")
AMENDED = re.compile(r"\b(?:amend|correct(?:ed|ion)|revis(?:ed|ion)|restag|updated|changed)\w*")
SUPERSEDED = re.compile(
    r"\b(?:from|previous\w*|original\w*|formerly|instead of|not)(?: \w+){0,3}[ :]+$"
)
DIGITS = str.maketrans("oli", "011")


def propose_tnm(report: Report) -> Iterator[Proposal]:
    found = [*read_chains(report), *read_spelt_out(report)]
    found = [p for p in found if not report.is_history(p.start) or p.prefix]
    amendments = [match.end() for match in AMENDED.finditer(report.flat)]
    for letter in VALUES:
        own = [proposal for proposal in found if proposal.field == letter]
        corrected = [
            proposal
            for proposal in own
            if any(0 <= proposal.start - start <= 150 for start in amendments[-20:])
            and not SUPERSEDED.search(report.text.before(proposal.start, 40))
        ]
        yield from corrected or own


def read_chains(report: Report) -> Iterator[Proposal]:
    """Categories alone or in a row, as in "pT3N1bM0"."""
    flat, done = report.flat, 0
    for opening in OPENING.finditer(flat):
        chain: list[re.Match[str]] = []
        position = opening.start()
        while position >= done and (match := CATEGORY.match(flat, position)):
            if chain and "tnm".index(letter_of(match)) <= "tnm".index(letter_of(chain[-1])):
                break
            chain.append(match)
            joint = JOINT.match(flat, match.end())
            position = joint.end() if joint else -1
        # "pT3 no residual tumour" has no N.
        if chain and is_word(report, chain[-1]):
            chain.pop()
        if chain and (kind := kind_of(report, chain)):
            done = chain[-1].end()
            prefix = None
            for match in chain:
                written = re.sub(r"[^a-z]|m", "", match["prefix"] or "")
                prefix = written or prefix
                letter = letter_of(match)
                if prefix != "c" or letter == "m":
                    value = normalise(letter, match[letter], match["notes"])
                    clues = (len(chain), value[1] == "X", bool(DEFINITION.match(flat, match.end())))
                    place = Place(*match.span())
                    yield Proposal(
                        letter, value, (place,), kind, clues, prefix=prefix, anchored=len(chain) > 1
                    )


def letter_of(match: re.Match[str]) -> str:
    return next(letter for letter in VALUES if match[letter])


def is_word(report: Report, match: re.Match[str]) -> bool:
    goes_on = re.match(r" [a-z]{2}", report.text.after(match.end(), 3))
    return (
        match[0] in ("no", "to")
        and bool(goes_on)
        and not report.text.has_stop(match.end(), match.end() + 1)
    )


def kind_of(report: Report, chain: list[re.Match[str]]) -> str | None:
    """What shows that these are TNM categories, and not words, cassettes or vertebrae."""
    first = chain[0]
    letter = letter_of(first)
    prefixed = "p" in (first["prefix"] or "")
    exact = any(re.match(r"[\dx]", match[letter_of(match)]) for match in chain)
    tight = not first[f"gap_{letter}"] and not (first["prefix"] or "").endswith(" ")
    if NOT_A_STAGE.match(report.flat, chain[-1].end()) or first[0].startswith(("cm ", "pm ")):
        return None
    if first[f"gap_{letter}"] and first[letter] in ("is", "a"):
        return None
    if len(chain) > 1 and (exact or prefixed or len(chain) == 3):
        return "chain"
    if prefixed and tight:
        return "prefixed"
    cued = STAGING.search(report.text.before(first.start(), 50))
    if cued and (
        exact and (tight or prefixed) or first[0] in ("no", "mo") and "(p" in cued.string[-9:]
    ):
        return "cued"
    return "defined" if exact and tight and DEFINITION.match(report.flat, first.end()) else None


def read_spelt_out(report: Report) -> Iterator[Proposal]:
    for match in SPELT_OUT.finditer(report.flat):
        letter = match["a"] or match["b"]
        if re.fullmatch(VALUES[letter], match["value"]) and not match[0].startswith(("pt ", "pm ")):
            value = normalise(letter, match["value"], "")
            clues = (0, value[1] == "X")
            yield Proposal(letter, value, (Place(*match.span()),), "spelt", clues, anchored=True)


def normalise(letter: str, value: str, notes: str) -> str:
    value = re.sub(r"[ ()]", "", value).replace("mic", "mi")
    if value != "is":
        value = (
            value[0].translate(DIGITS).replace("x", "X")
            + value[1:2]
            + (value[2:] if value[1:] == "mi" else value[2:].translate(DIGITS))
        )
    cells = re.search(r"(?:i|mol) ?[+-]", notes) if letter == "n" and value == "0" else None
    return letter.upper() + value + (f"({cells[0].replace(' ', '')})" if cells else "")
