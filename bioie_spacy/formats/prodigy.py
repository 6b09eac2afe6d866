"""Prodigy's annotated tasks, from its `ner` and `rel` recipes."""

from typing import Any

from .record import InputError
from .source import logger

OWN_KEYS = ("spans", "tokens", "relations", "answer")


def is_task(given: dict[str, Any]) -> bool:
    return isinstance(given.get("spans"), list) and ("tokens" in given or "answer" in given)


def to_fields(task: dict[str, Any], *, annotations: bool) -> dict[str, Any]:
    """The task in a record's keys. One that was rejected or ignored counts as unannotated."""
    fields = {key: value for key, value in task.items() if key not in OWN_KEYS and key[:1] != "_"}
    if annotations and task.get("answer", "accept") != "accept":
        logger.warning("the annotations of a task that was not accepted were left out")
    if not annotations or task.get("answer", "accept") != "accept":
        return fields
    index: dict[tuple[int, int, str], int] = {}

    def number(span: dict[str, Any]) -> int:
        """A relation may also join bare tokens."""
        key = span["start"], span["end"], span.get("label") or "TOKEN"
        return index.setdefault(key, len(index))

    try:
        for span in task["spans"]:
            number(span)
        relations = [
            {
                "label": r["label"],
                "head": [number(r["head_span"])],
                "tail": [number(r["child_span"])],
            }
            for r in task.get("relations", [])
        ]
    except (KeyError, TypeError, AttributeError):
        raise InputError("a span or a relation is not in Prodigy's shape") from None
    entities = [{"start": start, "end": end, "label": label} for start, end, label in index]
    return fields | {"entities": entities, "relations": relations}
