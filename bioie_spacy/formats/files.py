"""Records from files, streamed. A bad record is reported in its place, and the rest are read."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from . import jsonl, pubtator
from .record import InputError, Record

JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
MAX_TEXT = 1_000_000


@dataclass(frozen=True)
class Failure:
    """A record or a file that gave no result. It never quotes the text."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def list_files(paths: Iterable[Path]) -> list[Path]:
    """The files, with each folder's in order of their names. Hidden ones are left out."""

    def within(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and not any(
                p.startswith(".") for p in path.relative_to(folder).parts
            ):
                yield path

    return [file for path in paths for file in (within(path) if path.is_dir() else [path])]


def read_file(
    path: Path, *, annotations: bool = True, encoding: str | None = None
) -> Iterator[Record | Failure]:
    with path.open("rb") as stream:
        yield from read_stream(stream, path, annotations=annotations, encoding=encoding)


def read_records(path: Path) -> Iterator[Record]:
    """The records of a file that must have no bad one."""
    for item in read_file(path):
        if isinstance(item, Failure):
            raise InputError(str(item))
        yield item


def read_stream(
    stream: BinaryIO, name: Path, *, annotations: bool = True, encoding: str | None = None
) -> Iterator[Record | Failure]:
    """With no `encoding`, the bytes may be UTF-8, UTF-16 or UTF-32."""
    zipped = name.suffix.lower() == ".gz"
    source: Any = gzip.GzipFile(fileobj=stream) if zipped else stream
    buffered = io.BufferedReader(source)
    try:
        lines = io.TextIOWrapper(buffered, encoding or json.detect_encoding(buffered.peek(4)))
        for place, parse in parsers(lines, name.with_suffix("") if zipped else name, annotations):
            try:
                yield parse()
            except (InputError, ValidationError) as error:
                yield Failure(f"{name}{place}", describe(error))
    except UnicodeDecodeError as error:
        advice = "Name its encoding, as in --encoding cp1252. The rest of the file was not read."
        yield Failure(str(name), f"the file is not {error.encoding.upper()} text. {advice}")
    except (InputError, OSError, EOFError, zlib.error) as error:
        yield Failure(str(name), str(error))


def parsers(
    lines: Iterable[str], name: Path, annotations: bool
) -> Iterator[tuple[str, Callable[[], Record]]]:
    """For each record, its place in the file and the call that parses it."""
    lines = iter(lines)
    head = list(islice(lines, 20))
    lines, suffix = chain(head, lines), name.suffix.lower()
    if suffix == ".pubtator" or any(map(pubtator.TITLE.match, head)):
        for block in pubtator.blocks(lines):
            parse = partial(pubtator.parse_block, block, annotations=annotations)
            yield f", line {block[0][0]}", parse
    elif suffix in JSONL_SUFFIXES or "".join(head).lstrip().startswith('{"'):
        if re.match(r"\s*(\[|\{\s*\n)", "".join(head)):
            raise InputError("the file is one JSON value. Write one object a line, as jq -c does.")
        for number, line in enumerate(lines, 1):
            if line.strip():
                parse = partial(
                    jsonl.parse_line, line, f"{name.stem}:{number}", annotations=annotations
                )
                yield f", line {number}", parse
    elif suffix in TEXT_SUFFIXES:
        yield "", partial(parse_text, lines, name.stem)
    else:
        raise InputError(
            f"{suffix} files can't be read. Give plain text (.txt), JSONL or PubTator."
        )


def parse_text(lines: Iterable[str], record_id: str) -> Record:
    """The whole file is one document."""
    text = "".join(islice(chain.from_iterable(lines), MAX_TEXT + 1))
    if len(text) > MAX_TEXT:
        raise InputError(
            f"a text file is one document, of at most {MAX_TEXT:,} characters. "
            "Give many documents as JSONL, or as a folder of files."
        )
    if "\0" in text:
        raise InputError("the file is binary, not text")
    return Record(id=record_id, text=text)


def describe(error: Exception) -> str:
    """The cause alone. pydantic's own message would quote the input."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    field = ".".join(map(str, first["loc"]))
    return f'"{field}": {cause.lower()}' if field else cause
