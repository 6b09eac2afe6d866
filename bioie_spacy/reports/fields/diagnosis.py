"""Malignancy and histology."""

import re
from collections.abc import Iterator

from ..assertions import FILLER, get_status
from ..proposal import Proposal
from ..report import UNKNOWN, VAGUE, Report, TumourMention
from ..terms import MORPHOLOGIES
from ..text import Phrases, Place
from .tnm import propose_tnm

QUALIFIERS = Phrases((term, entry) for entry in MORPHOLOGIES for term in entry.qualifiers)
NO_RESIDUAL = re.compile(
    r"\b(?:no|negative for|without|free of)(?: \w+){0,3} residual(?: [\w-]+){0,4}? "
    r"(?:tumor|\w*carcinoma|\w+oma|malignancy|cancer|disease|neoplas\w+)"
    r"|\bcomplete (?:patholog\w+ )?(?:response|regression)|\byp ?t0"
)
BENIGN = re.compile(
    r"\b(?:benign|unremarkable|normal|reactive|within normal limits|\w{3,}itis|inflammation"
    rf"|(?:no|negative for|without)(?: {FILLER}| specific){{0,3}} (?:tumor|dysplasia|neoplas\w+"
    rf"|atypia|abnormalit\w+"
    r"|patholog\w+)|\w*adenomas?|\w*lipoma|leiomyoma\w*|\w*fibroma|ha?emangioma|papilloma|na?evus"
    r"|schwannoma|hamartoma|granulomas?|oncocytoma|meningioma|keratosis|hyperplas\w+|cysts?"
    r"|fibrocystic|polyps?|goit(?:er|re)|endometriosis|cirrhosis|steatosis|\w+lithiasis|scar"
    r"|fat necrosis|diverticul\w+|(?:proliferative|secretory|atrophic) endometrium"
    r"|mature (?:cystic )?teratoma)\b"
)
# Words that no list explains, and that may name a cancer. Beside one, nothing is called benign.
OMINOUS = re.compile(r"\b(?:[a-z]{3,}oma|neoplasm|tumor|malignant|invasive|metastatic|blasts)\b")
TYPE_HEADING = re.compile(r"\b(?:type|subtype|histology|variant)\b[^:]{0,25}: ?(?:[\w-]+ ){0,3}$")
GENERAL = frozenset([VAGUE, "8010/3", "8140/3", "8312/3", "8800/3", "9380/3", "9590/3", "9064/3"])
FROM_BEHAVIOUR = {"3": "malignant", "2": "in_situ", "1": "uncertain"}


def propose_malignancy(report: Report) -> Iterator[Proposal]:
    """Only the gravest reading is put forward, so the network can't talk a cancer down."""

    def proposals(value: str, places: list[Place], kind: str) -> Iterator[Proposal]:
        return (Proposal("malignancy", value, (place,), f"{value} {kind}") for place in places)

    def matches(pattern: re.Pattern[str]) -> list[Place]:
        found = pattern.finditer(report.flat)
        return [Place(*match.span()) for match in found if not report.is_history(match.start())]

    outline = report.outline
    suspected = [mention.place for mention in report.present if mention.status == "uncertain"]
    named = [tumour for tumour in report.tumours if tumour.entry.code != VAGUE]
    if named:
        yield from proposals(FROM_BEHAVIOUR[named[0].behaviour], [t.place for t in named], "named")
    elif staged := [p.places[0] for p in propose_tnm(report) if is_invasive_stage(p)]:
        rule = "the report gives the stage of an invasive tumour"
        yield Proposal("malignancy", "malignant", (staged[0],), "staged", rule=rule)
    elif report.tumours and not matches(NO_RESIDUAL):
        yield from proposals("malignant", [tumour.place for tumour in report.tumours], "vague")
    elif any(
        mention.status == "affirmed"
        and outline.section_number(mention.place.start) in outline.unclosed
        for mention in report.mentions
    ):
        # What was taken for the history may be the diagnosis.
        return
    elif suspected:
        yield from proposals("uncertain", suspected, "suspected")
    elif cleared := matches(NO_RESIDUAL):
        yield from proposals("no_residual", cleared, "named")
    else:
        benign = matches(BENIGN)
        denied = [mention.place for mention in report.mentions if mention.status == "negated"]
        explained = {place.end for place in benign + [m.place for m in report.mentions]}
        unexplained = (
            place.end not in explained
            and get_status(report.text, place) == "affirmed"
            and report.outline.section(place.start) != "gross"
            and not re.search(r"benign|warthin|stoma|hematoma", report.text.before(place.end, 40))
            for place in matches(OMINOUS)
        )
        if not any(unexplained):
            denied = [place for place in denied if not report.is_history(place.start)]
            yield from proposals("none", denied, "denied")
            yield from proposals("none", benign, "benign")


def is_invasive_stage(stated: Proposal) -> bool:
    certain = stated.anchored or stated.prefix
    return stated.field == "t" and str(stated.value)[1] in "1234" and bool(certain)


def propose_histology(report: Report, organ: str | None) -> Iterator[Proposal]:
    tumours = report.tumours
    clues: tuple[object, ...]
    codes = {code_of(tumour) for tumour in tumours}
    # The commonest of the specific names, which a qualifier has to fit.
    specific = [t.entry.code for t in tumours if t.entry.code not in GENERAL]
    usual = max(sorted(set(specific)), key=specific.count, default="")
    for tumour in tumours:
        entry, code = tumour.entry, code_of(tumour)
        generality = (
            "vague" if entry.code == VAGUE else "general" if code in GENERAL else "specific"
        )
        worded = report.flat.startswith("malignant ", tumour.place.start) and len(codes) == 1
        if entry.code != "8000/1" and (generality != "vague" or worded):
            clues = (tumour.metastatic, (generality, bool(specific)), (code, usual))
            name = entry.name if code == entry.code else None
            yield Proposal("histology", code, (tumour.place,), generality, clues, name=name)
    if not tumours or tumours[0].behaviour != "3":
        return
    for place, entries in QUALIFIERS.find(report.text):
        near = [t for t in report.tumours_around(place.start + 1) if t]
        gap, tumour = min(
            ((max(t.place.start - place.end, place.start - t.place.end, 0), t) for t in near),
            key=lambda pair: pair[0],
        )
        headed = bool(TYPE_HEADING.search(report.text.before(place.start, 60)))
        fitting = [entry for entry in entries if organ in entry.organs]
        if not fitting or not (headed or gap <= 100) or report.is_history(place.start):
            continue
        if get_status(report.text, place) != "affirmed":
            continue
        for entry in fitting:
            if can_refine(tumour.entry.code, entry.code) or headed:
                clues = (
                    (headed, min(gap // 10, 5)),
                    (entry.code, tumour.entry.code),
                    (entry.code, usual),
                )
                places = (place, tumour.place) if gap else (tumour.place,)
                yield Proposal("histology", entry.code, places, "qualifier", clues, name=entry.name)


def code_of(tumour: TumourMention) -> str | None:
    return None if tumour.entry is UNKNOWN else tumour.entry.code[:-1] + tumour.behaviour


def family(code: str) -> str:
    """ICD-O's broad groups: squamous, urothelial, glandular, melanoma and so on."""
    bounds = ["8011", "8050", "8051", "8090", "8120", "8140", "8580", "8720", "8800", "8950"]
    bounds += ["9000", "9050", "9060", "9120", "9380", "9590"]
    return "8140" if code[:4] == "8050" else max((b for b in bounds if b <= code), default="")


def can_refine(general: str, specific: str) -> bool:
    unspecified = general in (VAGUE, "8010/3", "8046/3", "8050/3")
    return unspecified or family(general) == family(specific)
