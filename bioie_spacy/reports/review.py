"""Which reports a registrar has to look at, and why."""

from ..formats.record import Record
from .terms import CANCER_TYPES

LOW_SCORE = 0.7
FLAG_REASONS = {
    "conflict": "the report contradicts itself",
    "multiple_tumours": "more than one tumour",
    "metastatic_specimen": "the specimen is a metastasis",
}


def cancer_type(record: Record) -> tuple[str, str | None, float] | None:
    """The likeliest type's code, name and score."""
    if not record.cats:
        return None
    code = max(record.cats, key=record.cats.__getitem__)
    return code, CANCER_TYPES[code].name if code in CANCER_TYPES else None, record.cats[code]


def review_reasons(record: Record) -> list[str]:
    values = {name: finding.value for name, finding in record.findings.items()}
    reasons = [FLAG_REASONS.get(flag, flag) for flag in record.flags]
    if "malignancy" not in values:
        reasons.append("no diagnosis was recognised")
    elif values["malignancy"] == "uncertain":
        reasons.append("the diagnosis is uncertain")
    elif values["malignancy"] in ("malignant", "in_situ"):
        reasons += [f"no {name}" for name in ("organ", "histology") if values.get(name) is None]
    scores = {name: finding.score for name, finding in record.findings.items()}
    scores |= {"cancer_type": max(record.cats.values())} if record.cats else {}
    if low := [name for name, score in scores.items() if score < LOW_SCORE]:
        reasons.append(f"low score: {', '.join(low)}")
    return reasons
