"""AJCC's rules for the T and N categories, as far as a report's other findings decide them.

They are the 7th edition's, unless the report cites the 8th or a later one or is dated 2018 or
later. A site whose rules of that edition are not here gets no inferred category.
"""

from dataclasses import dataclass, field, replace
from math import inf

from .report import Report
from .terms import codes

SPARED = "T0"  # The extent that a structure gives if it is not invaded.
Steps = dict[str, float]  # Each category's upper limit, rising.


@dataclass(frozen=True)
class Scheme:
    organs: str
    sizes: Steps = field(default_factory=dict)
    extents: dict[str, str] = field(default_factory=dict)
    confined: str | None = None  # The T of a tumour that invades none of `extents`.
    nodes: Steps = field(default_factory=lambda: {"N1": inf})
    morphologies: str = "8010-8589"
    edition: int = 7

    def by_size(self, size: float) -> str | None:
        return next((category for category, limit in self.sizes.items() if size <= limit), None)

    def by_nodes(self, positive: int) -> str | None:
        steps = {"N0": 0, **self.nodes}
        return next((category for category, limit in steps.items() if positive <= limit), None)


MUSCLE = r"muscularis(?! mucosa)(?: propria)?|muscular (?:layer|wall|coat)|muscle (?:layer|wall)"
BEYOND = (
    r"(?:through|beyond) (?:the )?(?:\w+ )?(?:muscul\w+|wall)|transmural|(?:full|entire) thickness"
)
FAT = r"(?:fat(?:ty)?|adipose|soft tissue)"
VESSELS = (
    r"(?:lympho|angio|micro|lymph-)?(?:vascular|venous|lymphatic"
    r"|vessel) (?:space )?(?:invasion|involvement)|angio-?invasion"
)
ADJACENT = r"(?:adjacent|other) (?:structures?|organs?)"
GUT = {"T1": "submucosa", "T2": MUSCLE}
GUT_NODES = {"N1": 2, "N2": 6, "N3": inf}
NECK_NODES = {"N1": 1, "N2": inf}
LUNG = Scheme(
    "C34",
    {"T1a": 20, "T1b": 30, "T2a": 50, "T2b": 70, "T3": inf},
    {"T2a": r"(?:visceral )?pleura", "T3": r"chest wall|parietal pleura|ribs?\b|satellite"},
    nodes={},
)
PANCREAS = Scheme(
    "C25",
    {"T1": 20, "T2": inf},
    {
        "T3": rf"peri-?pancreatic (?:\w+ )?(?:{FAT}|tissue)|duoden|bile duct|ampulla"
        rf"|extra-?pancreatic|beyond"
    },
)
THYROID = Scheme(
    "C73",
    {"T1a": 10, "T1b": 20, "T2": 40, "T3": inf},
    {"T3": r"(?:extra|peri)[ -]?thyroid\w*|skeletal muscle|strap muscle", "T4a": r"trache|laryn"},
)
MOUTH = Scheme(
    "C00-C06 C09 C10 C14",
    {"T1": 20, "T2": 40, "T3": inf},
    {"T4a": r"bone|bony|mandib(?:le|ular)|maxilla\b|extrinsic|skin"},
    nodes=NECK_NODES,
)
LARYNX = Scheme(
    "C32",
    extents={
        "T3": r"para-?glottic|pre-?epiglottic|inner cortex",
        "T4a": r"(?:thyroid |cricoid )?cartilage|extra-?laryngeal|strap|soft tissue|thyroid gland",
    },
    nodes=NECK_NODES,
)
LIVER = Scheme(
    "C22",
    extents={
        "T2": rf"{VESSELS}|satellit|multi(?:ple|focal|nodular)|two (?:\w+ )?(?:tumors"
        rf"|nodules|masses)",
        "T3": r"(?:portal|hepatic) vein|multi(?:ple|focal|nodular)",
    },
    confined="T1",
)
CERVIX = Scheme("C53", {"T1b1": 40, "T1b2": inf}, {"T2a": "vagina", "T2b": "parametri"})
UNCHANGED = [
    Scheme(
        "C18-C20",
        extents=GUT
        | {
            "T3": rf"{BEYOND}|sub-?seros|peri-?(?:col\w+|rectal|intestinal)|meso(?:col"
            rf"|rect)\w+|{FAT}",
            "T4a": r"serosal? (?:surface|involvement|invasion)|visceral peritoneum|perforat",
            "T4b": ADJACENT,
        },
        nodes={"N1a": 1, "N1b": 3, "N2a": 6, "N2b": inf},
    ),
    Scheme(
        "C16",
        extents=GUT
        | {
            "T3": rf"{BEYOND}|sub-?seros|peri-?gastric|{FAT}",
            "T4a": "serosa|visceral peritoneum",
            "T4b": ADJACENT,
        },
        nodes=GUT_NODES,
    ),
    Scheme(
        "C15", extents=GUT | {"T3": rf"{BEYOND}|adventitia|peri-?o?esophageal"}, nodes=GUT_NODES
    ),
    Scheme(
        "C50",
        {"T1mi": 1, "T1a": 5, "T1b": 10, "T1c": 20, "T2": 50, "T3": inf},
        {"T4b": r"ulcerat"},
        nodes={"N1a": 3, "N2a": 9, "N3a": inf},
    ),
    Scheme(
        "C61",
        extents={
            "T3a": r"extra-?(?:prostatic|capsular)|peri-?prostatic|capsul\w+|bladder neck|confined",
            "T3b": r"seminal vesicle",
        },
        confined="T2",
    ),
    Scheme(
        "C64",
        {"T1a": 40, "T1b": 70, "T2a": 100, "T2b": inf},
        {
            "T3a": r"peri-?(?:nephric|renal)|(?:renal )?sinus|renal vein|thrombus",
            "T3b": "vena cava",
        },
        morphologies="8010 8050 8140-8589",
    ),
    Scheme(
        "C67",
        extents={
            "T1": r"lamina propria|subepithelial",
            "T2": rf"{MUSCLE}|detrusor|muscle",
            "T3": rf"{BEYOND}|(?:peri|extra)-?(?:vesic\w+|cystic)|{FAT}",
            "T4a": r"prostatic stroma|prostate|seminal vesicle|vagina|uterus|myometri",
        },
        nodes={"N1": 1, "N2": inf},
    ),
    Scheme(
        "C62",
        extents={"T2": VESSELS, "T3": "spermatic cord"},
        confined="T1",
        nodes={},
        morphologies="9060-9101",
    ),
    Scheme(
        "C74", {"T1": 50, "T2": inf}, {"T3": rf"(?:peri|extra)-?adrenal|{FAT}"}, morphologies="8370"
    ),
]
SEVENTH = [*UNCHANGED, LUNG, PANCREAS, THYROID, MOUTH, LARYNX, LIVER, CERVIX]
EIGHTH = [
    *UNCHANGED,
    replace(
        LUNG, sizes={"T1a": 10, "T1b": 20, "T1c": 30, "T2a": 40, "T2b": 50, "T3": 70, "T4": inf}
    ),
    Scheme("C25", {"T1": 20, "T2": 40, "T3": inf}, nodes={"N1": 3, "N2": inf}),
    replace(THYROID, extents={"T3b": "strap muscle", "T4a": THYROID.extents["T4a"]}),
    replace(LARYNX, nodes={}),
]
SCHEMES = {
    (edition, organ): replace(scheme, edition=edition)
    for edition, schemes in ((7, SEVENTH), (8, EIGHTH))
    for scheme in schemes
    for organ in codes(scheme.organs)
}


def get_scheme(report: Report, organ: str | None) -> Scheme | None:
    return SCHEMES.get((8 if report.is_recent else 7, organ or ""))
