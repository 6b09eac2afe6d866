"""A run's results so far, and the note of progress from which it can be resumed.

Results are appended to a JSON Lines file. After each batch, a hidden note beside the output is
replaced with how far the input and that file have got. Whatever was written later is cut off.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..formats.jsonl import format_line
from ..formats.output import JSONL, Replay, choose_format, replacing
from ..formats.record import Failure, InputError, Record
from .settings import Batch


class Progress(BaseModel):
    inputs: str  # Fingerprints.
    model: str
    digest: str = ""  # Of the items that have been read.
    done: int = 0
    failed: int = 0
    size: int = 0
    complete: bool = False


def chain_digest(digest: str, items: Iterable[Record | Failure]) -> str:
    for item in items:
        written = item.model_dump_json() if isinstance(item, Record) else item.cause
        digest = hashlib.sha256((digest + written).encode()).hexdigest()
    return digest


def note_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.progress")


def read_note(output: Path, expected: Progress) -> Progress | None:
    """The progress of an earlier run, which must have had the same inputs and model."""
    try:
        progress = Progress.model_validate_json(note_of(output).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    if progress.model != expected.model:
        raise InputError("--resume: the earlier run had another model or other options")
    if progress.inputs != expected.inputs:
        raise InputError("--resume: the earlier run had another input")
    return progress


def write_note(output: Path, progress: Progress) -> None:
    with replacing(note_of(output)) as stream:
        stream.write(progress.model_dump_json().encode())


class Journal:
    """Plain JSON Lines is its own journal. Any other format is written from a hidden one."""

    def __init__(self, output: Path, progress: Progress) -> None:
        self.output, self.progress = output, progress
        self.format = choose_format(output)
        is_plain = self.format is JSONL and output.suffix.lower() != ".gz"
        self.path = output if is_plain else output.with_name(f".{output.name}.partial")

    def skip_done(self, items: Iterator[Record | Failure]) -> None:
        progress = self.progress
        if chain_digest("", islice(items, progress.done + progress.failed)) != progress.digest:
            raise InputError("--resume: the earlier run had another input")
        kept = self.output if progress.complete else self.path
        if (kept.stat().st_size if kept.exists() else 0) < progress.size:
            raise InputError(
                "--resume: the earlier run's results are gone or cut. Use --overwrite."
            )

    def append(self, results: Batch, digest: str) -> None:
        """`digest` is that of the input up to the last of these results."""
        records = [result for result in results if isinstance(result, Record)]
        progress = self.progress
        with self.path.open("ab") as stream:
            stream.truncate(progress.size)
            progress.size += stream.write("".join(map(format_line, records)).encode())
            stream.flush()
            os.fsync(stream.fileno())
        progress.done += len(records)
        progress.failed += len(results) - len(records)
        progress.digest = digest
        write_note(self.output, progress)

    def start(self) -> None:
        write_note(self.output, self.progress)
        self.append([], self.progress.digest)

    def finish(self) -> None:
        if self.path != self.output:
            with self.path.open("rb") as lines, replacing(self.output) as stream:
                self.format.write(Replay(lines), stream)
        self.progress.complete, self.progress.size = True, self.output.stat().st_size
        write_note(self.output, self.progress)
        if self.path != self.output:
            self.path.unlink()
