"""JSON Lines: one record a line."""

import json

from .names import standard_ids, standard_label
from .record import InputError, Record


def parse_line(line: str, default_id: str, *, annotations: bool = True) -> Record:
    """What the pipeline would overwrite is not read, and so need not be valid."""
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not a line of JSON ({error.msg}, column {error.colno})") from None
    if not isinstance(fields, dict):
        raise InputError('expected one JSON object a line, such as {"id": "1", "text": "..."}')
    # Our own spelling of a key wins over any other letter case.
    fields = {key.strip().lower(): value for key, value in fields.items()} | fields
    if fields.get("id") is None:
        fields["id"] = default_id
    if not annotations:
        fields = {key: fields[key] for key in ("id", "text", "genre") if key in fields}
    record = Record.model_validate(fields)
    for entity in record.entities or []:
        entity.label = standard_label(entity.label)
        entity.ids = entity.ids and standard_ids(entity.ids, entity.label)
    return record


def format_line(record: Record) -> str:
    """Line separators outside ASCII are escaped, since some readers break lines at them."""
    escapes = {0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"}
    return f"{record.model_dump_json().translate(escapes)}\n"
