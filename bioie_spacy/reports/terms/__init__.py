"""The term lists: ICD-O-3 sites and tumours, and the 32 cancer types of TCGA.

Terms are separated by commas. "(a|b|) c" stands for "a c", "b c" and "c". Letter case, plurals,
hyphens and British spellings make no difference.
"""

import csv
import re
from dataclasses import dataclass
from importlib.resources import files
from itertools import product


@dataclass(frozen=True)
class Site:
    code: str
    name: str
    paired: bool
    terms: tuple[str, ...]
    hints: tuple[str, ...]  # Words that suggest the site without naming it.


@dataclass(frozen=True)
class Morphology:
    code: str
    name: str
    terms: tuple[str, ...]
    implies: str  # The site at which nearly all such tumours arise, if there is one.
    organs: frozenset[str]
    qualifiers: tuple[str, ...]  # Words that make a tumour of one of `organs` this one.

    @property
    def behaviour(self) -> str:
        """1 is uncertain, 2 in situ and 3 malignant."""
        return self.code[-1]


@dataclass(frozen=True)
class CancerType:
    code: str
    name: str
    organs: frozenset[str]
    morphologies: frozenset[str]  # Without their behaviour.


def read_rows(name: str) -> list[dict[str, str]]:
    lines = (files(__name__) / f"{name}.tsv").read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", restval=""))


def expand(terms: str) -> tuple[str, ...]:
    choices = ([part.split("|") for part in re.split(r"[()]", term)] for term in terms.split(","))
    spelt = (" ".join("".join(parts).split()) for term in choices for parts in product(*term))
    return tuple(filter(None, spelt))


def codes(ranges: str) -> frozenset[str]:
    """The codes of a list such as "C15 C18-C20" or "8140-8145"."""
    return frozenset(
        f"{letter}{number:0{len(first)}}"
        for letter, first, last in re.findall(r"(C?)(\d+)(?:-C?(\d+))?", ranges)
        for number in range(int(first), int(last or first) + 1)
    )


SITES = {
    r["code"]: Site(r["code"], r["name"], bool(r["paired"]), expand(r["terms"]), expand(r["hints"]))
    for r in read_rows("topography")
}
MORPHOLOGIES = [
    Morphology(
        r["code"],
        r["name"],
        expand(r["terms"]),
        r["implies"],
        codes(r["organs"]),
        expand(r["qualifiers"]),
    )
    for r in read_rows("morphology")
]
CANCER_TYPES = {
    r["code"]: CancerType(r["code"], r["name"], codes(r["organs"]), codes(r["morphologies"]))
    for r in read_rows("cancer_types")
}
