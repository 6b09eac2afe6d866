"""The work of `bioie extract`."""

import codecs
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import smart_open
import spacy
from rich.console import Console
from rich.progress import Progress, TaskID
from spacy.language import Language
from typer import BadParameter

from ..extraction import extract
from ..formats.files import JSONL_SUFFIXES, Failure, list_files, read_stream
from ..formats.jsonl import format_line
from ..formats.record import Record
from .table import plain, relation_table

STDIN = Path("-")


@dataclass
class Job:
    inputs: list[Path]
    output: Path | None
    keep_entities: bool
    model: str
    threshold: float | None
    vocabulary: Path | None
    encoding: str | None

    def run(self) -> int:
        """Returns the number of failures."""
        files = list_files(self.inputs)
        self.check(files)
        nlp = self.load()
        errors = Console(stderr=True, soft_wrap=True)
        shows_table = self.output is None and sys.stdout.isatty()
        quiet = shows_table or not errors.is_terminal
        progress = Progress(console=errors, disable=quiet, redirect_stdout=False)
        size = None if STDIN in files else sum(file.stat().st_size for file in files)
        task = progress.add_task("0 documents", total=size)
        done = failed = 0
        with progress, self.writer(shows_table) as write:
            records = self.read(files, progress, task)
            for result in extract(nlp, records, keep_entities=self.keep_entities):
                if isinstance(result, Failure):
                    errors.print(plain(result, "red"))
                    failed += 1
                else:
                    write(result)
                    done += 1
                    progress.update(task, description=f"{done:,} documents")
        if failed:
            errors.print(f"{done:,} documents done, {failed:,} failed.")
        return failed

    def check(self, files: list[Path]) -> None:
        if not files:
            raise BadParameter("the folder holds no files.", param_hint="INPUTS")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError as error:
            raise BadParameter(str(error), param_hint="--encoding") from None
        if self.output is None:
            return
        if Path(self.output.name.lower().removesuffix(".gz")).suffix not in ("", *JSONL_SUFFIXES):
            raise BadParameter("only JSON Lines is written. End it in .jsonl.", param_hint="-o")
        if not self.output.parent.is_dir():
            raise BadParameter(f"there is no folder {self.output.parent}.", param_hint="-o")
        sources = [file for file in (*files, self.vocabulary) if file and file != STDIN]
        if self.output.exists() and any(map(self.output.samefile, sources)):
            raise BadParameter("it is also an input, and would be overwritten.", param_hint="-o")

    def load(self) -> Language:
        try:
            nlp = spacy.load(self.model)
        except OSError as error:
            raise BadParameter(str(error), param_hint="--model") from None

        def component(factory: str) -> Any:
            for name, made_by in nlp.pipe_factories.items():
                if made_by == factory:
                    return nlp.get_pipe(name)
            raise BadParameter(f"the pipeline has no {factory} component.", param_hint="--model")

        relation = component("bioie_relation")
        if self.threshold is not None:
            relation.threshold = self.threshold
        if self.vocabulary:
            try:
                component("bioie_linker").add_vocabulary(self.vocabulary)
            except ValueError as error:
                raise BadParameter(str(error), param_hint="--vocabulary") from None
        return nlp

    def read(
        self, files: list[Path], progress: Progress, task: TaskID
    ) -> Iterator[Record | Failure]:
        read = partial(read_stream, annotations=self.keep_entities, encoding=self.encoding)
        for file in files:
            if file == STDIN:
                yield from read(sys.stdin.buffer, Path("stdin"))
                continue
            try:
                with file.open("rb") as stream:
                    counted = stream if STDIN in files else progress.wrap_file(stream, task_id=task)
                    yield from read(counted, file)
            except OSError as error:
                yield Failure(str(file), error.strerror or str(error))

    @contextmanager
    def writer(self, shows_table: bool) -> Iterator[Callable[[Record], object]]:
        if shows_table:
            console = Console()
            yield lambda record: console.print(relation_table(record))
            return
        target = (
            smart_open.open(self.output, "wb") if self.output else nullcontext(sys.stdout.buffer)
        )
        with target as stream:
            yield lambda record: stream.write(format_line(record).encode())
