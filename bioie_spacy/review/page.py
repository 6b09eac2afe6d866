"""Records as a page. They travel as JSON, and the script sets all of it as text, never as HTML."""

import base64
import hashlib
import json
from collections.abc import Iterable
from importlib.resources import files
from typing import Any, BinaryIO

from ..formats.record import InputError, Record
from ..formats.rows import as_text, is_report
from ..graph.merge import merge
from ..reports.review import LOW_SCORE, cancer_type, review_reasons
from .picture import draw

MOST_RECORDS = 5000
TOO_MANY = f"a page holds at most {MOST_RECORDS:,} documents. Write a .csv, or split the input."


def describe(record: Record) -> dict[str, Any]:
    shown = record.model_dump(mode="json", exclude={"meta", "cats"})
    shown["meta"] = {key: as_text(value) for key, value in record.meta.items() if value}
    if is_report(record):
        shown |= {"report": True, "reasons": review_reasons(record), "type": cancer_type(record)}
    return shown


def render(records: Iterable[Record]) -> str:
    kept = []
    for record in records:
        kept.append(record)
        if len(kept) > MOST_RECORDS:
            raise InputError(TOO_MANY)
    data = {"records": [*map(describe, kept)], "graph": draw(merge(kept)), "lowScore": LOW_SCORE}
    frame, style, script = (
        (files(__package__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # With no "<" in the data, no text can close its element.
    packed = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    return frame.format(style=style, script=script, digest=digest, data=packed)


def write(records: Iterable[Record], stream: BinaryIO) -> None:
    stream.write(render(records).encode())
