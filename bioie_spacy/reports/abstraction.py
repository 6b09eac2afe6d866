"""A report's findings: the choices that hold together as one tumour, and the flags."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy
from scipy.special import expit, logit

from .choice import Choice, coarse, rank
from .fields.site import is_metastasis
from .inference import infer_n, infer_t
from .proposal import FIELDS
from .proposals import Option, propose_first, propose_rest
from .report import Report
from .staging import get_scheme
from .terms import SITES, codes
from .text import Place
from .tumours import Tumour, separate_tumours

Network = Callable[[Report, list[Option], str | None], numpy.ndarray]
Ranked = dict[str, list[Choice]]

# What holds of a specimen that has no cancer in it.
WITHOUT_TUMOUR = {
    "none": ["malignancy", "organ", "laterality", "nodes_positive", "nodes_examined"],
    "no_residual": [
        "malignancy",
        "organ",
        "laterality",
        "t",
        "n",
        "m",
        "nodes_positive",
        "nodes_examined",
    ],
    "uncertain": [
        "malignancy",
        "organ",
        "laterality",
        "histology",
        "nodes_positive",
        "nodes_examined",
    ],
}
# The lowest score of an alternative that is reported.
RIVAL = 0.15
# And of a positive node that contradicts a count of none.
DOUBT = 0.05
# The sites whose categories are the same in all recent editions, so that a mismatch is an error.
STABLE_NODES, STABLE_SIZES = codes("C18-C20 C50"), codes("C50 C64")


@dataclass
class Abstract:
    findings: dict[str, Choice] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    def value(self, name: str) -> str:
        return str(self.findings[name].value or "") if name in self.findings else ""


@dataclass
class Abstractor:
    """`calibration` holds the slope and bias of the logit for each "field basis"."""

    network: Network
    threshold: float
    calibration: Mapping[str, Sequence[float]]

    def __call__(self, report: Report) -> Abstract:
        whole = self.read(report)
        tumours = separate_tumours(report)
        if tumours:
            whole = self.read_index_tumour(report, tumours, whole)
        if whole.value("organ") not in ("C61", "") and "gleason" in whole.findings:
            # A prostate cancer, found by chance beside another.
            gleason = whole.findings.pop("gleason")
            prostate = Choice(
                "C61", gleason.score, gleason.places, "a Gleason score", SITES["C61"].name
            )
            if whole.value("histology")[:4] != "8140":
                whole.findings["organ"] = whole.findings["organ"].against([prostate])
                whole.flags.append("multiple_tumours")
        whole.flags += ["metastatic_specimen"] * is_metastasis(report)
        return Abstract(whole.findings, sorted(set(whole.flags)))

    def rank(self, report: Report, options: list[Option], organ: str | None) -> Ranked:
        if not options:
            return {}
        return rank([option.proposal for option in options], self.network(report, options, organ))

    def settle(self, name: str, choices: list[Choice], *, always: bool = False) -> Choice | None:
        """The best of the choices, if it is likely enough, with its rivals."""

        def calibrated(choice: Choice) -> Choice:
            slope, bias = self.calibration.get(f"{name} {choice.basis}", (1.0, 0.0))
            score = expit(slope * logit(min(max(choice.score, 1e-4), 1 - 1e-4)) + bias)
            return replace(choice, score=round(float(score), 3))

        if not choices or not (always or choices[0].score >= self.threshold):
            return None
        return calibrated(choices[0]).against(
            calibrated(c) for c in choices[1:] if c.score >= RIVAL
        )

    def read(self, report: Report, tumour: Tumour | None = None) -> Abstract:
        """The findings, on the assumption that there is one tumour."""
        options = propose_first(report)
        if tumour:
            options = [
                o
                for o in options
                if o.proposal.field != "organ" or o.proposal.value == tumour.organ
            ]
        ranked = self.rank(report, options, None)
        site = self.settle("organ", ranked.get("organ", []), always=bool(tumour))
        organ = str(site.value) if site else None
        ranked |= self.rank(report, propose_rest(report, organ), organ)
        chosen = {
            name: self.settle(name, ranked.get(name, []), always=name == "histology")
            for name in FIELDS
        }
        found = {name: choice for name, choice in (chosen | {"organ": site}).items() if choice}
        abstract = Abstract(found)
        positive, examined = (found.get(f"nodes_{count}") for count in ("positive", "examined"))
        if positive and examined and int(positive.value or 0) > int(examined.value or 0):
            del found["nodes_examined"]
        if kept := WITHOUT_TUMOUR.get(abstract.value("malignancy")):
            abstract.findings = {name: found[name] for name in kept if name in found}
        if abstract.value("malignancy") == "malignant":
            self.stage(report, abstract, ranked)
        return Abstract(
            {name: to_source(report, c) for name, c in abstract.findings.items()}, abstract.flags
        )

    def stage(self, report: Report, abstract: Abstract, ranked: Ranked) -> None:
        """Infer the categories that aren't stated, and check those that are."""
        found, organ = abstract.findings, abstract.value("organ")
        scheme = get_scheme(report, organ)
        if scheme and (histology := abstract.value("histology")[:4]):
            scheme = scheme if histology in codes(scheme.morphologies) else None
        counts = ranked.get("nodes_positive", [])
        implied = {
            "t": infer_t(scheme, ranked.get("size_mm", []), ranked.get("extent", []))
            if scheme
            else [],
            "n": infer_n(report, organ, scheme, counts)
            if scheme or "8010" <= abstract.value("histology") < "9100"
            else [],
        }
        involved = [count for count in counts if count.value and count.score >= DOUBT]
        rival = self.settle("nodes_positive", involved, always=True)
        if rival and "nodes_positive" in found and not found["nodes_positive"].value:
            found["nodes_positive"] = found["nodes_positive"].against([rival])
            abstract.flags.append("conflict")
        can_infer = not (report.is_biopsy or is_metastasis(report))
        for name, choices in implied.items():
            inferred = self.settle(name, choices)
            if name not in found:
                if inferred and can_infer:
                    found[name] = inferred
            elif inferred and contradicts(name, organ, found[name], inferred):
                found[name] = found[name].against([inferred])
                abstract.flags.append("conflict")
            elif any(
                other.score >= 0.25 and "X" not in str(other.value)
                for other in found[name].alternatives
            ):
                abstract.flags.append("conflict")

    def read_index_tumour(self, report: Report, tumours: list[Tumour], whole: Abstract) -> Abstract:
        """The most advanced tumour, or else the largest, with the others as its alternatives."""
        abstracts = []
        for tumour in tumours:
            foreign = [
                place for other in tumours if other is not tumour for place in other.specimens
            ]
            abstracts.append(
                self.read(report.without(p for p in foreign if p not in tumour.specimens), tumour)
            )

        def own(name: str) -> list[str | float]:
            """Each tumour's value of a field, if each has one in its own specimens."""
            values: list = []
            for tumour, abstract in zip(tumours, abstracts, strict=True):
                choice = abstract.findings.get(name)
                places = map(report.text.source, tumour.specimens)
                if choice and any(p.start < choice.places[0].end <= p.end + 1 for p in places):
                    values.append(coarse(name, choice.value))
            return values if len(values) == len(tumours) else [0] * len(tumours)

        likeness = [
            sum(abstract.value(name) == whole.value(name) for name in ("organ", "laterality"))
            for abstract in abstracts
        ]
        order = list(zip(own("t"), own("n"), own("size_mm"), likeness, strict=True))
        index = abstracts.pop(order.index(max(order)))
        findings = {
            name: choice.against(
                other.findings[name] for other in abstracts if name in other.findings
            )
            for name, choice in index.findings.items()
        }
        return Abstract(findings, [*index.flags, "multiple_tumours"])


def contradicts(name: str, organ: str, stated: Choice, inferred: Choice) -> bool:
    said, implied = str(stated.value), str(inferred.value)
    # A stated N0 itself draws the score away from a count of positive nodes.
    is_doubtful = inferred.score < 0.6 and said[:2] != "N0"
    if said[:2] == implied[:2] or said[1] == "X" or is_doubtful:
        return False
    if name == "t":
        by_size = "size" in str(inferred.rule)
        return (
            organ in STABLE_SIZES
            and by_size
            and said[:2] in ("T1", "T2")
            and "y" not in (stated.prefix or "")
        )
    # Isolated cells and deposits are staged apart from the count of nodes.
    if said in ("N0(i+)", "N1c"):
        return False
    return "N0" in (said[:2], implied) or organ in STABLE_NODES


def to_source(report: Report, choice: Choice) -> Choice:
    """The choice with its evidence as places in the original text, widened to be readable."""
    reach = 45 if len(choice.places) == 1 else 20
    merged: list[Place] = []
    for place in sorted(report.text.source(report.text.clause(p, reach)) for p in choice.places):
        if merged and place.start <= merged[-1].end:
            place = Place(merged[-1].start, max(merged.pop().end, place.end))
        merged.append(place)
    return replace(
        choice,
        places=tuple(merged),
        alternatives=tuple(to_source(report, c) for c in choice.alternatives),
    )
