"""An open file, as the reader of any format gets it."""

import importlib
import io
import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from .record import InputError, Record

# For each record of a file: its place there, and the call that parses it.
Parsers = Iterator[tuple[str, Callable[[], Record]]]
HEAD_BYTES = 1 << 16
MAX_TEXT = 1_000_000

logger = logging.getLogger("bioie")


@dataclass(frozen=True)
class Options:
    """
    annotations: whether to read what the pipeline would overwrite.
    encoding: None stands for UTF-8, UTF-16 or UTF-32.
    format: the extension to take a file for, in place of its own.
    """

    annotations: bool = True
    encoding: str | None = None
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    format: str | None = None


class Source:
    """`name` is the file's, without any ".gz". `path` is None unless it is a file on disk."""

    def __init__(self, stream: BinaryIO, name: Path, path: Path | None, options: Options) -> None:
        self.name, self.path, self.options = name, path, options
        first = stream.read(HEAD_BYTES)
        self.stream = io.BufferedReader(Rejoined(first, stream))
        self.is_zipped = first.startswith(b"\x1f\x8b")
        self.encoding = options.encoding or json.detect_encoding(first)
        self.head = first.decode(self.encoding, "replace").lstrip("\ufeff").replace("\r", "\n")

    def lines(self, newline: str | None = None) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.stream, self.encoding, newline=newline)

    def seekable(self) -> BinaryIO:
        """For the formats that keep their index at the end."""
        on_disk = self.path is not None and self.path.name == self.name.name
        return self.path.open("rb") if self.path and on_disk else io.BytesIO(self.stream.read())


class Rejoined(io.RawIOBase):
    """A stream whose first bytes have been read already."""

    def __init__(self, first: bytes, rest: BinaryIO) -> None:
        self.first, self.rest = io.BytesIO(first), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.first.read(len(buffer)) or self.rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def failing(cause: str) -> Callable[[], Record]:
    def parse() -> Record:
        raise InputError(cause)

    return parse


def require(module: str, extra: str) -> Any:
    """Import a library that only an extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f"this format needs an extra: pip install 'en_bioie[{extra}]'") from None
