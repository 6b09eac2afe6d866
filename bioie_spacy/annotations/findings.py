"""A report's findings and flags: `doc._.findings` and `doc._.flags`.

Like relations, they are kept in `doc.user_data` as plain values. The form is that of a record.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, cast

from spacy.tokens import Doc, Span

KEY = "bioie.findings"
FLAGS_KEY = "bioie.flags"
Stored = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    """`value` is None where words are found that no code fits. In a gold Doc, None says that the
    report doesn't tell, and a missing finding that nobody has looked."""

    value: str | int | float | None
    basis: Literal["stated", "inferred"] = "stated"
    score: float = 1.0
    evidence: tuple[Span, ...] = ()
    name: str | None = None
    prefix: str | None = None
    rule: str | None = None
    alternatives: tuple["Finding", ...] = ()


def store(finding: Finding) -> Stored:
    stored = vars(finding) | {
        "evidence": [[span.start_char, span.end_char] for span in finding.evidence],
        "alternatives": [store(other) for other in finding.alternatives],
    }
    required = ("value", "basis", "score", "evidence")
    return {key: value for key, value in stored.items() if value or key in required}


def restore(doc: Doc, stored: Stored) -> Finding:
    places = stored.get("evidence", [])
    spans = (cast(Span, doc.char_span(a, b, alignment_mode="expand")) for a, b in places)
    others = (restore(doc, other) for other in stored.get("alternatives", []))
    return Finding(**{**stored, "evidence": tuple(spans), "alternatives": tuple(others)})


def get_findings(doc: Doc) -> dict[str, Finding]:
    return {name: restore(doc, stored) for name, stored in doc.user_data.get(KEY, {}).items()}


def set_findings(doc: Doc, findings: Mapping[str, Finding]) -> None:
    doc.user_data[KEY] = {name: store(finding) for name, finding in findings.items()}


def get_flags(doc: Doc) -> list[str]:
    return list(doc.user_data.get(FLAGS_KEY, []))


def set_flags(doc: Doc, flags: Iterable[str]) -> None:
    doc.user_data[FLAGS_KEY] = list(flags)
