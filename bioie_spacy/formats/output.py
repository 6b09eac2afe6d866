"""Writing records to a file, in the format that its extension names."""

import gzip
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from ..review import page
from . import bioc, jsonl, pubtator, sheets
from .files import JSONL_SUFFIXES
from .record import InputError, Record
from .source import require


@dataclass(frozen=True)
class Format:
    """`write` may go through its records twice. `check` refuses one that the format can't hold."""

    write: Callable[[Iterable[Record], BinaryIO], None]
    needs_text: bool = False
    check: Callable[[Record], None] = lambda record: None
    most_records: int | None = None


def write_docbin(records: Iterable[Record], stream: BinaryIO) -> None:
    from . import docbin  # It imports spaCy, which takes seconds.

    docbin.write(records, stream)


JSONL = Format(jsonl.write)
FORMATS = {
    ".bioc.json": Format(bioc.write_json, needs_text=True),
    **dict.fromkeys(JSONL_SUFFIXES, JSONL),
    ".csv": Format(sheets.write_csv),
    ".tsv": Format(partial(sheets.write_csv, delimiter="\t")),
    ".parquet": Format(sheets.write_parquet),
    ".pubtator": Format(pubtator.write, needs_text=True, check=pubtator.check),
    ".xml": Format(bioc.write_xml, needs_text=True),
    ".bioc": Format(bioc.write_xml, needs_text=True),
    ".spacy": Format(write_docbin, needs_text=True),
    ".html": Format(page.write, most_records=page.MOST_RECORDS),
}


def choose_format(path: Path) -> Format:
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(".parquet"):
        require("pyarrow", "parquet")
    for suffix, chosen in FORMATS.items():
        if name.endswith(suffix):
            return chosen
    if not Path(name).suffix:
        return JSONL
    raise InputError(f"end its name in one of {', '.join(FORMATS)}")


def check_target(path: Path, sources: Iterable[Path], *, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"{path} is also an input, and would be overwritten")
    if path.is_file() and not overwrite:
        raise InputError(f"{path} exists. Replace it with --overwrite.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file only once they are all written."""
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    draft = path if is_device else target.with_name(f".{target.name}.draft")
    try:
        with draft.open("wb") as stream:
            if not is_device and target.exists():
                draft.chmod(target.stat().st_mode)
            zipped: Any = (
                gzip.GzipFile("", "wb", 6, stream, 0)
                if path.suffix.lower() == ".gz"
                else nullcontext(stream)
            )
            with zipped as inner:
                yield inner
        if not is_device:
            draft.replace(target)
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


@dataclass
class Replay:
    """The records of an open file that `jsonl.write` has written, as often as asked."""

    lines: BinaryIO

    def __iter__(self) -> Iterator[Record]:
        self.lines.seek(0)
        return map(Record.model_validate_json, self.lines)


def save(records: Iterable[Record], path: Path) -> None:
    """Memory stays flat: records that must be read twice wait in a nameless file."""
    chosen = choose_format(path)
    with replacing(path) as stream:
        if chosen is JSONL:
            return jsonl.write(records, stream)
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            jsonl.write(records, spool)
            return chosen.write(Replay(spool), stream)
