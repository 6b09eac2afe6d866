"""Short reports from templates, with complete labels.

TCGA has no benign, in-situ or one-line report, few biopsies, and only 32 cancers. Its labels also
never say that a report is silent on a field.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..reports.fields.nodes import UNITS
from ..reports.proposal import FIELDS
from ..reports.terms import CANCER_TYPES, MORPHOLOGIES, SITES, codes

Labels = dict[str, Any]
KINDS = {
    "resection": 10,
    "biopsy": 4,
    "benign": 4,
    "in_situ": 1,
    "uncertain": 1,
    "no_residual": 1,
    "metastasis": 1,
}
ROMAN = ["", "I", "II", "III", "IV"]
DEGREES = ["", "well", "moderately", "poorly"]


class Inventor:
    """`sites` lists each organ's procedures and diagnoses, and `phrases` the templates by slot."""

    def __init__(self, sites: Path, phrases: Path, seed: int = 0) -> None:
        self.sites = read_table(sites)
        self.phrases = defaultdict(list)
        for row in read_table(phrases):
            self.phrases[row["slot"]].append(row["template"].replace(r"\n", "\n"))
        self.rng = random.Random(seed)
        self.slots: dict[str, Any] = {}

    def pick(self, options: str) -> str:
        return self.rng.choice(options.split("|"))

    def say(self, slot: str, chance: float = 1.0) -> str:
        if self.rng.random() >= chance:
            return ""
        template = re.sub(
            r"<([^<>]*)>", lambda m: self.pick(m[1]), self.rng.choice(self.phrases[slot])
        )
        return template.format(**self.slots)

    def measure(self, millimetres: int) -> str:
        sizes = [
            millimetres,
            *(self.rng.randint(1, millimetres) for _ in range(self.rng.choice([0, 0, 1, 2]))),
        ]
        self.rng.shuffle(sizes)
        if self.rng.random() < 0.3:
            return " x ".join(map(str, sizes)) + self.pick(" mm|mm")
        return " x ".join(f"{size / 10:.1f}" for size in sizes) + " cm"

    def count(self, number: int) -> str:
        return UNITS[number] if number < len(UNITS) and self.rng.random() < 0.5 else str(number)

    def name_tumour(self, site: dict[str, str], behaviour: str) -> tuple[str, str]:
        allowed = codes(site["tumours"])
        entries = [
            entry
            for entry in MORPHOLOGIES
            if entry.terms
            and entry.behaviour == behaviour
            and entry.code[:4] in allowed
            and entry.implies in ("", site["organ"], *site["also"].split())
        ]
        entry = self.rng.choice(
            entries or [e for e in MORPHOLOGIES if e.code == f"8010/{behaviour}"]
        )
        term = entry.terms[0] if self.rng.random() < 0.6 else self.rng.choice(entry.terms)
        if site["organ"] in entry.organs and entry.code < "8580" and self.rng.random() < 0.4:
            term = f"{entry.qualifiers[0]} carcinoma"
        # A grade within the name would contradict the one that is drawn.
        return entry.code, entry.terms[0] if "grade" in term else term

    def invent(self) -> tuple[str, Labels]:
        rng = self.rng
        site, other = rng.sample(self.sites, 2)
        (kind,) = rng.choices(list(KINDS), list(KINDS.values()))
        side = (
            rng.choice(["left", "right"])
            if SITES[site["organ"]].paired and rng.random() < 0.9
            else ""
        )
        resected = kind in ("resection", "no_residual") or (
            kind in ("benign", "in_situ") and rng.random() < 0.5
        )
        size = int(rng.triangular(4, 120, 20))
        code, tumour = self.name_tumour(site, "2" if kind == "in_situ" else "3")
        self.slots = {
            "site": self.pick(site["names"]),
            "side": side,
            "other_side": {"left": "right", "right": "left"}.get(side, ""),
            "procedure": self.pick(
                site["resections"] if resected else "biopsy|biopsy|core biopsy|needle biopsy"
            ),
            "tumour": tumour,
            "benign": self.pick(site["benign"]),
            "other_site": self.pick(other["names"]),
            "other_benign": self.pick(other["benign"]),
            "size": self.measure(size),
            "smaller": self.measure(rng.randint(1, size - 1)),
            "larger": self.measure(size + rng.randint(10, 150)),
            "any_size": self.measure(rng.randint(2, 70)),
            "tiny": self.measure(rng.randint(1, 15)),
            "digit": rng.randint(1, 3),
        }
        labels: Labels = dict.fromkeys(FIELDS) | {
            "organ": site["organ"],
            "laterality": side or None,
        }
        opening = [
            self.say("history", 0.2),
            self.say("benign specimen", 0.15) if side or kind == "resection" else "",
        ]
        parts: list[str] = []
        if kind == "metastasis":
            opening, statement = [], self.say("metastasis")
            labels |= {"malignancy": "malignant", "laterality": None}
            del labels["histology"]
        else:
            statement = (
                f"{self.say('heading')} "
                f"{self.say('cancer' if kind in ('resection', 'biopsy') else kind)}"
            )
            labels["malignancy"] = {
                "resection": "malignant",
                "biopsy": "malignant",
                "benign": "none",
            }.get(kind, kind)
        if kind in ("resection", "biopsy", "in_situ"):
            labels["histology"] = code
            parts += self.grade(site["organ"], code, labels)
        if kind == "resection":
            parts += self.stage(size, labels)
        elif kind == "no_residual":
            parts.append(self.say("cleared stage"))
            del labels["t"], labels["n"], labels["nodes_positive"]
        parts += [
            self.say("aside" if resected else "biopsy aside", 0.5),
            self.say("any aside", 0.3),
        ]
        rng.shuffle(parts)
        types = [
            t.code
            for t in CANCER_TYPES.values()
            if site["organ"] in t.organs and code[:4] in t.morphologies
        ]
        if len(types) == 1 and kind in ("resection", "biopsy"):
            labels["cancer_type"] = types[0]
        text = self.pick(" | |\n|\n- ").join(
            part[0].upper() + part[1:]
            for part in map(str.strip, [*opening, statement, *parts])
            if part
        )
        return re.sub(r"(?: *,)+ *(?=[,:)])| (?= )|\(\)", "", text), labels

    def invent_study(self) -> str:
        """Literature in the words of a report, from which the genre must be told by its voice."""
        self.invent()
        self.slots |= {"many": self.rng.randint(12, 900), "share": self.rng.randint(5, 95)}
        self.slots |= {"t": self.pick("1|2|3|4|1b|3a"), "n": self.pick("0|1|2")}
        slots = ["study aim", "study method", "study result", "study result", "study conclusion"]
        chosen = sorted(self.rng.sample(range(len(slots)), self.rng.randint(1, 4)))
        return " ".join(self.say(slots[i]) for i in chosen)

    def grade(self, organ: str, code: str, labels: Labels) -> Iterator[str]:
        rng = self.rng
        if organ == "C61" and code == "8140/3":
            first, second = rng.randint(3, 5), rng.randint(3, 5)
            self.slots |= {"first": first, "second": second, "sum": first + second}
            labels["gleason"] = f"{first}+{second}"
            yield self.say("gleason")
        elif (
            organ in codes("C54-C57 C65-C68 C70-C72")
            or "differentiated" in self.slots["tumour"]
            or "grade" in self.slots["tumour"]
        ):
            del labels["grade"]
        elif "8050" < code < "8580" and code[-1] == "3" and rng.random() < 0.7:
            level = rng.randint(1, 3)
            self.slots |= {
                "grade": rng.choice([level, ROMAN[level]]),
                "level": level,
                "degree": DEGREES[level],
            }
            labels["grade"] = f"G{level}"
            yield self.say({"C50": "breast grade", "C64": "kidney grade"}.get(organ, "grade"))

    def stage(self, size: int, labels: Labels) -> Iterator[str]:
        rng = self.rng
        if rng.random() < 0.7:
            labels["size_mm"] = size
            yield self.say("size")
        positive = rng.choice([0, 0, 1, 1, 2, 3, 5, 11])
        examined = positive + rng.randint(2, 18)
        if counted := rng.random() < 0.55:
            some = rng.randint(1, examined - 1)
            found = rng.randint(max(0, positive - examined + some), min(positive, some))
            self.slots |= {"p": positive, "e": examined, "p1": found, "e1": some}
            self.slots |= {"p2": positive - found, "e2": examined - some}
            self.slots |= {"positive": self.count(positive), "examined": self.count(examined)}
            labels |= {"nodes_positive": positive, "nodes_examined": examined}
            yield self.say(
                rng.choice(["nodes", "positive nodes" if positive else "negative nodes"])
            )
        if rng.random() < 0.55:
            # Now and then N contradicts the count, and each is still what the report says.
            n = self.pick(
                "1|1a|1b|2|2a|3" if bool(positive) != (rng.random() < 0.1) else "0|0|0|0(i+)"
            )
            stage = {
                "t": self.pick("1|1a|1b|1c|2|2a|2b|3|3a|3b|4|4a"),
                "n": n if counted or rng.random() < 0.6 else "X",
                "m": self.pick("0|X|X|1"),
            }
            self.slots |= stage
            named = self.pick("t|tn|tn|tnm|tnm")
            labels |= {letter: letter.upper() + stage[letter] for letter in named}
            if not counted and "n" in named and stage["n"][0] == "0":
                del labels["nodes_positive"]
            yield self.say(f"stage {named}")


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", restval="", quoting=csv.QUOTE_NONE))
