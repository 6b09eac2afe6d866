"""Records as the rows of a table: one for each report, and one for each relation."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..reports.proposal import FIELDS
from ..reports.review import cancer_type, review_reasons
from .record import Record, RecordRelation

Row = dict[str, Any]
PARTS = {"": str, "_name": str, "_basis": str, "_score": float, "_evidence": str}
NUMBERS = {"size_mm": float, "nodes_positive": int, "nodes_examined": int}
REPORT_COLUMNS = {
    "needs_review": bool,
    "review_reason": str,
    "cancer_type": str,
    "cancer_type_name": str,
    "cancer_type_score": float,
    **{
        field + part: kind if part else NUMBERS.get(field, kind)
        for field in FIELDS
        for part, kind in PARTS.items()
    },
    "flags": str,
    "alternatives": str,
}
RELATION_COLUMNS = {
    **dict.fromkeys(
        ["head", "head_type", "head_id", "relation", "tail", "tail_type", "tail_id"], str
    ),
    "score": float,
    "evidence": str,
    "section": str,
}


@dataclass
class Table:
    """The columns that some records need. `carried` names the column of each key of `meta`."""

    columns: dict[str, type]
    carried: dict[str, str]

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Table":
        has_reports = has_results = has_plain = has_deleted = False
        keys: dict[str, None] = {}
        for record in records:
            has_reports |= is_report(record)
            has_results |= not is_report(record) and bool(record.model or record.relations)
            has_plain |= (
                is_report(record) or not (record.model or record.relations)
            ) and not record.text_removed
            has_deleted |= record.deleted
            keys |= dict.fromkeys(record.meta)
        columns: dict[str, type] = {"id": str}
        columns |= {"genre": str} if has_reports or has_results else {}
        columns |= REPORT_COLUMNS if has_reports else {}
        columns |= RELATION_COLUMNS if has_results else {}
        columns |= {"model": str} if has_reports or has_results else {}
        columns |= {"deleted": bool} if has_deleted else {}
        carried: dict[str, str] = {}
        taken = {"text", *columns}
        for key in keys:
            name = key
            while name.lower() in taken or (name != key and name in keys):
                name = f"input_{name}"
            carried[key] = name
        columns |= dict.fromkeys(carried.values(), str)
        return cls(columns | ({"text": str} if has_plain else {}), carried)

    def rows(self, record: Record) -> Iterator[Row]:
        """A document without relations has a row too."""
        shared = {
            "id": str(record.id),
            "genre": record.genre,
            "model": record.model,
            "deleted": record.deleted,
        }
        shared |= {self.carried[key]: as_text(value) for key, value in record.meta.items()}
        shared["text"] = record.text
        if is_report(record):
            parts = [report_cells(record)]
        else:
            parts = [relation_cells(record, relation) for relation in record.relations] or [{}]
        return ({name: part.get(name, shared.get(name)) for name in self.columns} for part in parts)


def is_report(record: Record) -> bool:
    return bool(record.findings) or (record.genre == "pathology" and bool(record.model))


def as_text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)


def report_cells(record: Record) -> Row:
    reasons = review_reasons(record)
    cells: Row = {
        "needs_review": bool(reasons),
        "review_reason": "; ".join(reasons),
        "flags": "; ".join(record.flags),
    }
    if best := cancer_type(record):
        cells |= zip(("cancer_type", "cancer_type_name", "cancer_type_score"), best, strict=True)
    rivals = []
    for field, finding in record.findings.items():
        cells |= {
            field: finding.value,
            f"{field}_name": finding.name
            or (finding.prefix and f"{finding.prefix}{finding.value}"),
            f"{field}_basis": f"{finding.basis} ({finding.rule})"
            if finding.rule
            else finding.basis,
            f"{field}_score": finding.score,
            f"{field}_evidence": record.quote(finding.evidence),
        }
        rivals += [f"{field} {other.value} ({other.score:.2f})" for other in finding.alternatives]
    return cells | {"alternatives": "; ".join(rivals)}


def relation_cells(record: Record, relation: RecordRelation) -> Row:
    cells: Row = {
        "relation": relation.label,
        "score": relation.score,
        "evidence": record.quote(relation.evidence),
    }
    for role, mentions, concept in (
        ("head", relation.head, relation.head_id),
        ("tail", relation.tail, relation.tail_id),
    ):
        cells[f"{role}_id"] = concept
        for entity in [(record.entities or [])[i] for i in mentions[:1]]:
            cells |= {
                role: record.quote([(entity.start, entity.end)]),
                f"{role}_type": entity.label,
            }
    starts = [start for start, _ in relation.evidence]
    names = (s.name for s in record.sections if any(s.start <= start < s.end for start in starts))
    return cells | {"section": "; ".join(names)}
