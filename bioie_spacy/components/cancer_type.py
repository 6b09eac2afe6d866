"""The `bioie_textcat` component."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.pipeline import TextCategorizer
from spacy.tokens import Doc

from ..annotations.findings import KEY, Finding, get_findings
from ..reports.terms import CANCER_TYPES
from .gate import Gated

# The weight of a type that the report's organ or histology speaks against.
UNFIT = 0.002
UNSPECIFIC = ("8000", "8010")


class CancerTypeCategorizer(Gated, TextCategorizer):
    """spaCy's `textcat`, which gives a type only where the findings show a cancer that has one."""

    min_score = 0.0

    def set_annotations(self, docs: Iterable[Doc], scores: Any) -> None:
        docs = list(docs)
        super().set_annotations(docs, scores)
        for doc in docs:
            if KEY in doc.user_data:
                doc.cats = reconcile(doc.cats, get_findings(doc), self.min_score)


def reconcile(
    cats: Mapping[str, float], findings: Mapping[str, Finding], min_score: float
) -> dict[str, float]:
    """The scores in the light of the findings, or none if no type fits.

    Where the histology is unspecific, only the classifier can tell a type from a cancer that it
    has never seen, and it must give `min_score`. Labels other than TCGA's fit any cancer.
    """

    def values(name: str) -> set[str]:
        finding = findings.get(name)
        return {str(f.value)[:4] for f in (finding, *finding.alternatives)} if finding else set()

    if "malignancy" not in findings or findings["malignancy"].value != "malignant":
        return {}
    organs, histologies = values("organ"), values("histology") - {"8000"}

    def misfits(label: str) -> int:
        if label not in CANCER_TYPES:
            return 0
        known = CANCER_TYPES[label]
        return sum(
            bool(found) and found.isdisjoint(allowed)
            for found, allowed in ((organs, known.organs), (histologies, known.morphologies))
        )

    if all(map(misfits, cats)):
        return {}
    weighed = {label: (score + 1e-6) * UNFIT ** misfits(label) for label, score in cats.items()}
    best = max(weighed, key=weighed.__getitem__)
    certain = organs and histologies.difference(UNSPECIFIC) and not misfits(best)
    if not certain and cats[best] < min_score:
        return {}
    return {label: round(score / sum(weighed.values()), 4) for label, score in weighed.items()}
