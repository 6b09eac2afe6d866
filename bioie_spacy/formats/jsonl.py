"""JSON Lines, one record a line, and JSON files that hold a list of records or BioC documents."""

import json
import re
from collections.abc import Iterable
from functools import partial
from typing import Any, BinaryIO

import ijson

from . import bioc, prodigy
from .columns import find_columns
from .names import standard_ids, standard_label
from .record import InputError, Record
from .source import Options, Parsers, Source

ANNOTATIONS = ("entities", "relations", "cats", "findings", "flags")
# Keys of ours that a user's own column may also be called. It is then carried like any other.
OWN_TYPES = {
    "meta": dict,
    "sections": list,
    "model": str,
    "deleted": bool,
    "text_removed": bool,
    "genre": str,
}
COLLECTION = re.compile(r'\s*(\[\s*)?\{(?:[^\[]|\[\s*\])*?"(documents|PubTator3)"\s*:\s*\[')
ONE_VALUE = re.compile(r'\s*(?:\[|\{\s*(?:"[^\n]*[,\[{] *)?\n\s*["{])')


def read(source: Source) -> Parsers:
    stem, options = source.name.stem, source.options
    collection = COLLECTION.match(source.head)
    if collection or ONE_VALUE.match(source.head):
        listed = ["item"] * source.head.lstrip().startswith("[")
        prefix = ".".join([*listed, collection[2], "item"] if collection else listed)
        lines = source.lines()
        chunks = ijson.from_iter(chunk.encode() for chunk in iter(partial(lines.read, 1 << 16), ""))
        number = 0
        try:
            for number, fields in enumerate(
                ijson.items(chunks, prefix, use_float=True, multiple_values=True), 1
            ):
                yield f", item {number}", partial(parse_object, fields, f"{stem}:{number}", options)
        except ijson.JSONError:
            raise InputError(
                f"the JSON is malformed after item {number}. The rest was not read."
            ) from None
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            yield f", line {number}", partial(parse_line, line, f"{stem}:{number}", options)


def parse_line(line: str, default_id: str, options: Options) -> Record:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not a line of JSON ({error.msg}, column {error.colno})") from None
    return parse_object(fields, default_id, options)


def parse_object(given: Any, default_id: str, options: Options) -> Record:
    """What the pipeline would overwrite is not read, and so need not be valid."""
    if not isinstance(given, dict):
        raise InputError('expected one JSON object a line, such as {"id": "1", "text": "..."}')
    if "passages" in given and "text" not in given:
        return bioc.parse_document(given, annotations=options.annotations)
    if "entities" not in given and prodigy.is_task(given):
        given = prodigy.to_fields(given, annotations=options.annotations)
    fields = find_columns(tuple(given), options).to_fields(given, default_id)
    carried = {}
    for key, value in fields.pop("meta").items():
        # Our own spelling of a key wins over any other letter case.
        name = key if key.strip().lower() in given else key.strip().lower()
        if name in ANNOTATIONS:
            fields |= {name: value} if options.annotations else {}
        elif is_own(name, value, given):
            fields[name] = value
        elif not (name in OWN_TYPES and value is None):
            carried[key] = value
    record = Record.model_validate(fields | {"meta": fields.get("meta", {}) | carried})
    for entity in record.entities or []:
        entity.label = standard_label(entity.label)
        entity.ids = entity.ids and standard_ids(entity.ids, entity.label)
    return record


def is_own(name: str, value: Any, given: dict[str, Any]) -> bool:
    is_result = "genre" in given and "flags" in given
    return isinstance(value, OWN_TYPES.get(name, ())) and (is_result or name in ("meta", "genre"))


def format_line(record: Record) -> str:
    """Line separators outside ASCII are escaped, since some readers break lines at them."""
    line = record.model_dump_json()
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        stream.write(format_line(record).encode())
