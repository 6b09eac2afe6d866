"""Records from files, streamed. A bad record is reported in its place, and the rest are read."""

import gzip
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from . import bioc, chemprot, documents, hl7, jats, jsonl, pubmed, pubtator, tables, xml
from .record import Failure, InputError, Record
from .source import Options, Parsers, Source, logger

Reader = Callable[[Source], Parsers]
STDIN = Path("-")
JSONL_SUFFIXES = (".jsonl", ".ndjson", ".json")
TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
XML_ROOTS = {
    **dict.fromkeys(
        ["PubmedArticleSet", "MedlineCitationSet", "PubmedBookArticleSet", *pubmed.TAGS],
        pubmed.read,
    ),
    **dict.fromkeys(["article", "pmc-articleset", "OAI-PMH"], jats.read),
    "collection": bioc.read_xml,
}
# What operating systems and annotation tools leave in folders.
LITTER = (
    "thumbs.db",
    "desktop.ini",
    "annotation.conf",
    "visual.conf",
    "tools.conf",
    "kb_shortcuts.conf",
)
MOST_WARNINGS = 10


def read_docbin(source: Source) -> Parsers:
    from . import docbin  # It imports spaCy, which takes seconds.

    return docbin.read(source)


BY_SUFFIX: dict[str, Reader] = {
    ".xlsx": tables.read_excel,
    ".xlsm": tables.read_excel,
    ".parquet": tables.read_parquet,
    ".pdf": documents.read_pdf,
    ".spacy": read_docbin,
    ".pubtator": pubtator.read,
    ".hl7": hl7.read,
    ".csv": tables.read_csv,
}


def choose_reader(source: Source) -> Reader:
    suffix = (
        f".{source.options.format.lstrip('.')}" if source.options.format else source.name.suffix
    )
    suffix, head = suffix.lower(), source.head.lstrip()
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    if head.startswith("%PDF-"):
        return documents.read_pdf
    if suffix == ".tsv":
        return chemprot.read if chemprot.FIRST_LINE.match(head) else tables.read_csv
    root = xml.find_root(head) if head.startswith("<") else None
    if root and root[1] in XML_ROOTS:
        return XML_ROOTS[root[1]]
    if suffix in (".xml", ".nxml") or head.startswith("<?xml"):
        raise InputError("the XML is not PubMed, JATS or BioC")
    if hl7.START.match(head):
        return hl7.read
    if any(map(pubtator.TITLE.match, head.split("\n", 20)[:20])):
        return pubtator.read
    if suffix in JSONL_SUFFIXES or head.startswith(('{"', '[{"')) or jsonl.COLLECTION.match(head):
        return jsonl.read
    if suffix in TEXT_SUFFIXES:
        is_table = not source.options.format and tables.is_tabbed(source)
        return tables.read_csv if is_table else documents.read_text
    raise InputError(
        f"{suffix} files can't be read. Save it as .txt, .csv or .xlsx, or give --format."
    )


def list_files(paths: Iterable[Path]) -> list[Path]:
    """The files, with each folder's in order of their names.

    Hidden ones are left out, and so are annotations, which are read with the texts that they mark.
    """

    def within(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.rglob("*")):
            hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
            if path.is_file() and not hidden and path.name.lower() not in LITTER:
                yield path

    files = [file for path in paths for file in (within(path) if path.is_dir() else [path])]
    given = set(files)
    files = [
        file.with_suffix(".txt") if file.suffix == ".ann" else file
        for file in files
        if file.suffix != ".ann" or file.with_suffix(".txt") not in given
    ]
    annotations = {table for file in files for table in chemprot.companions(file).values()}
    return [file for file in files if file not in annotations]


def read_files(
    files: Iterable[Path],
    options: Options,
    wrap: Callable[[BinaryIO], BinaryIO] = lambda stream: stream,
) -> Iterator[Record | Failure]:
    """`wrap` may count the bytes that are read."""
    for file in files:
        if file == STDIN:
            yield from read_stream(sys.stdin.buffer, Path("stdin"), options)
            continue
        try:
            with file.open("rb") as stream:
                yield from read_stream(wrap(stream), file, options, on_disk=file.is_file())
        except OSError as error:
            yield Failure(str(file), error.strerror or str(error))


def read_records(path: Path) -> Iterator[Record]:
    """The records of a file or folder that must have no bad one."""
    for item in read_files(list_files([path]), Options()):
        if isinstance(item, Failure):
            raise InputError(str(item))
        yield item


def read_stream(
    stream: BinaryIO, name: Path, options: Options, *, on_disk: bool = False
) -> Iterator[Record | Failure]:
    inner = name.with_suffix("") if name.suffix.lower() == ".gz" else name
    try:
        source = Source(stream, inner, name if on_disk else None, options)
        if source.is_zipped:
            unzipped: Any = gzip.GzipFile(fileobj=source.stream)
            source = Source(unzipped, inner, source.path, options)
        for place, parse in choose_reader(source)(source):
            try:
                record = parse()
                if record.meta:
                    record.model_dump_json(include={"meta"})
                yield record
            except PydanticSerializationError:
                yield Failure(f"{name}{place}", "a carried column holds bytes that are no text")
            except (InputError, ValidationError) as error:
                yield Failure(f"{name}{place}", describe(error))
    except UnicodeDecodeError as error:
        advice = "Name its encoding, as in --encoding cp1252. The rest of the file was not read."
        yield Failure(str(name), f"the file is not {error.encoding.upper()} text. {advice}")
    except (InputError, OSError, EOFError, LookupError, zlib.error) as error:
        yield Failure(str(name), str(error))


def warn_of_repeats(items: Iterable[Record | Failure]) -> Iterator[Record | Failure]:
    """Hashes of the ids are kept in a temporary database, so that memory stays flat."""
    repeats = 0
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (hash INTEGER PRIMARY KEY)")
        for item in items:
            if (
                isinstance(item, Record)
                and not item.deleted
                and not seen.execute(
                    "INSERT OR IGNORE INTO ids VALUES (?)", [hash(str(item.id))]
                ).rowcount
            ):
                repeats += 1
                if repeats <= MOST_WARNINGS:
                    logger.warning("id %s is repeated. Each record is kept.", item.id)
            yield item
    if repeats > MOST_WARNINGS:
        logger.warning("%d records in all repeat an id.", repeats)


def describe(error: Exception) -> str:
    """The cause alone. pydantic's own message would quote the input."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    field = ".".join(map(str, first["loc"]))
    return f'"{field}": {cause.lower()}' if field else cause
