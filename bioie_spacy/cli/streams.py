"""The checks of input and output that the commands share."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..formats.files import STDIN, list_files, read_files, warn_of_repeats
from ..formats.output import JSONL, check_target, choose_format
from ..formats.record import Failure, InputError, Record
from ..formats.source import Options
from ..review.page import TOO_MANY
from .console import Reporter


def find_inputs(inputs: list[Path], options: Options) -> list[Path]:
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError as error:
        raise InputError(f"--encoding: {error}") from None
    if not (files := list_files(inputs)):
        raise InputError("the folder holds no files")
    return files


@dataclass
class Streams:
    files: list[Path]
    options: Options
    output: Path | None

    def check(self, *, overwrite: bool, no_text: bool, others: Iterable[Path] = ()) -> None:
        """Refuse, before any work, an output that can't or mustn't be written."""
        if self.output is None:
            return
        chosen = choose_format(self.output)
        check_target(self.output, [*self.files, *others], overwrite=overwrite)
        if no_text and chosen.needs_text:
            raise InputError("--no-text: this format can't do without the text")
        if chosen.most_records and STDIN not in self.files and all(f.is_file() for f in self.files):
            beyond = islice(read_files(self.files, self.options), chosen.most_records, None)
            if next(beyond, None):
                raise InputError(TOO_MANY)

    def read(self, reporter: Reporter) -> Iterator[Record | Failure]:
        chosen = choose_format(self.output) if self.output else JSONL
        for item in warn_of_repeats(reporter.read(self.files, self.options)):
            try:
                if isinstance(item, Record):
                    chosen.check(item)
            except InputError as error:
                item = Failure(f"id {item.id}", str(error))  # type: ignore[union-attr]
            yield item
