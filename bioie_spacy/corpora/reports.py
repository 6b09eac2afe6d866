"""Labelled reports as gold Docs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, DocBin

from ..annotations.findings import Finding, set_findings
from ..annotations.genre import PATHOLOGY, set_genre
from ..formats.docs import ID_KEY
from ..formats.files import read_records
from ..formats.record import InputError
from ..reports.fields.diagnosis import propose_malignancy
from ..reports.proposal import FIELDS, Value
from ..reports.report import Report
from ..reports.terms import CANCER_TYPES
from ..text.tokenizer import create_tokenizer

# A report's id, text and labels.
Labelled = tuple[str, str, dict[str, Value]]
LABELS = ("cancer_type", *FIELDS)
FORMS = {
    "malignancy": ("malignant|in_situ|uncertain|no_residual|none", "malignant"),
    "organ": (r"C\d\d(?:\.?\d)?", "C64"),
    "laterality": ("left|right|bilateral", "left"),
    "histology": (r"\d{4}/\d", "8310/3"),
    "size_mm": (r"\d+(?:[.,]\d+)?", "55"),
    "grade": ("G[1-4]|low|high", "G2"),
    "gleason": (r"[1-5]\+[1-5]", "4+3"),
    "t": (r"[ypr]*(T\S+)", "T1b"),
    "n": (r"[ypr]*(N\S+)", "N0"),
    "m": (r"[ypcr]*(M\S+)", "M0"),
    "nodes_positive": (r"(\d+)(?:\.0)?", "2"),
    "nodes_examined": (r"(\d+)(?:\.0)?", "12"),
}
# In a table, blank is unknown, and this says that the report doesn't tell.
ABSENT = "absent"


def parse_label(name: str, written: Any) -> Value:
    text = "".join(str(written).split())
    if text.lower() == ABSENT:
        return None
    if name == "cancer_type":
        return text.upper() if text.upper() in CANCER_TYPES else str(written).strip()
    pattern, example = FORMS[name]
    if not (match := re.fullmatch(pattern, text, re.IGNORECASE)):
        raise InputError(f'"{name}" must be written like {example}, or be blank or "{ABSENT}"')
    value = match[match.lastindex or 0]
    if name == "size_mm":
        return float(value.replace(",", "."))
    if name.startswith("nodes"):
        return int(value)
    if name in ("malignancy", "laterality") or value.lower() in ("low", "high"):
        return value.lower()
    return value[:3].upper() if name == "organ" else value.capitalize().replace("x", "X")


def read_labels(columns: Mapping[str, Any]) -> dict[str, Value]:
    """The labels among a row's columns, or under its key "labels"."""
    nested = columns.get("labels")
    given = {
        key.strip().lower(): value
        for key, value in (nested if isinstance(nested, dict) else columns).items()
    }
    return {
        name: parse_label(name, given[name])
        for name in LABELS
        if given.get(name) is not None and str(given[name]).strip()
    }


def read_labelled(path: Path) -> Iterator[Labelled]:
    for record in read_records(path):
        try:
            yield str(record.id), record.text, read_labels(record.meta)
        except InputError as error:
            raise InputError(f"{path}, id {record.id}: {error}") from None


def benign_specimens(text: str) -> Iterator[str]:
    """The specimens of a cancer report whose own diagnosis is benign."""
    report = Report(text)
    for specimen in report.outline.specimens:
        if report.outline.section(specimen.heading.start) == "diagnosis":
            start, end = report.text.source(specimen.heading._replace(end=specimen.end))
            verdicts = propose_malignancy(Report(text[start:end]))
            if end - start < 400 and any(verdict.value == "none" for verdict in verdicts):
                yield text[start:end]


def to_gold_reports(reports: Iterable[Labelled]) -> list[Doc]:
    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer(nlp)
    rows = list(reports)
    types = sorted({str(labels["cancer_type"]) for *_, labels in rows if labels.get("cancer_type")})
    docs = []
    for report_id, text, labels in rows:
        docs.append(doc := nlp.make_doc(text))
        doc.user_data[ID_KEY] = report_id
        set_genre(doc, PATHOLOGY)
        set_findings(doc, {name: Finding(labels[name]) for name in FIELDS if name in labels})
        if own := labels.get("cancer_type"):
            doc.cats = {name: float(name == own) for name in types}
    return docs


def write_reports(reports: Iterable[Labelled], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(["ORTH"], store_user_data=True, docs=to_gold_reports(reports)).to_disk(path)
