"""The work of `bioie extract`."""

import hashlib
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from ..formats import jsonl
from ..formats.output import save
from ..formats.record import Failure, InputError, Record
from ..formats.source import Options
from ..jobs import cluster
from ..jobs.journal import Journal, Progress, chain_digest, note_of, read_note, write_note
from ..jobs.settings import Batch, Extractor, Settings, in_batches
from ..jobs.workers import Workers
from .console import Reporter, reporting
from .streams import Streams, find_inputs
from .table import record_table

ADVICE = "Run the same command with --resume to go on."


@dataclass
class Job:
    inputs: list[Path]
    output: Path | None
    options: Options
    settings: Settings
    workers: int | None
    ray: str | None
    resume: bool
    overwrite: bool

    def run(self) -> None:
        output = self.output
        shows_table = output is None and sys.stdout.isatty()
        with reporting(quiet=shows_table) as reporter:
            streams = Streams(self.find_files(), self.options, output)
            if output and (
                output.is_file() or not output.exists() or (self.ray and output.is_dir())
            ):
                self.run_to_file(output, streams, reporter)
                return
            if self.resume or self.ray or (output and output.is_dir()):
                raise InputError("-o must name a file, or with --ray a file or a folder")
            batches = self.start()(in_batches(streams.read(reporter)))
            records = reporter.count(result for batch in batches for result in batch)
            if shows_table:
                for record in records:
                    Console().print(record_table(record))
            elif output:
                save(records, output)
            else:
                jsonl.write(records, sys.stdout.buffer)

    def find_files(self) -> list[Path]:
        """An earlier run's output may lie in the folder of the inputs, and is none of them."""
        files = find_inputs(self.inputs, self.options)
        if not (self.output and note_of(self.output).exists()):
            return files
        own = self.output.resolve()
        return [f for f in files if f in self.inputs or not f.resolve().is_relative_to(own)]

    def start(self) -> Callable[[Iterable[Batch]], Iterator[Batch]]:
        if self.workers and self.workers > 1:
            return Workers(self.settings, self.workers).map
        extractor = Extractor(self.settings)
        return lambda batches: map(extractor, batches)

    def run_to_file(self, output: Path, streams: Streams, reporter: Reporter) -> None:
        named = [(str(f.resolve()), f.stat().st_size if f.is_file() else 0) for f in streams.files]
        fresh = Progress(
            inputs=hashlib.sha256(repr([named, self.options]).encode()).hexdigest(),
            model=self.settings.fingerprint() + " on Ray" * bool(self.ray),
        )
        earlier = read_note(output, fresh) if self.resume else None
        replaces = self.overwrite or earlier is not None
        vocabulary = filter(None, [self.settings.vocabulary])
        streams.check(overwrite=replaces, no_text=self.settings.no_text, others=vocabulary)
        if output.is_dir() and any(output.iterdir()) and not replaces:
            raise InputError(f"{output} is not empty. Replace its parts with --overwrite.")
        items = streams.read(reporter)
        if self.ray:
            return self.run_on_ray(output, items, reporter, fresh, earlier)
        journal = Journal(output, earlier or fresh)
        if not replaces and journal.path.exists():
            raise InputError(
                f"a stopped run has results for {output}. Give --resume or --overwrite."
            )
        journal.skip_done(items)
        reporter.done, reporter.failed = journal.progress.done, journal.progress.failed
        if journal.progress.complete:
            return None
        digests: deque[str] = deque()

        def noting(batches: Iterable[Batch], digest: str) -> Iterator[Batch]:
            for batch in batches:
                digests.append(digest := chain_digest(digest, batch))
                yield batch

        extract = self.start()
        reporter.advice = ADVICE
        journal.start()
        for results in extract(noting(in_batches(items), journal.progress.digest)):
            deque(reporter.count(results), 0)
            journal.append(results, digests.popleft())
        return journal.finish()

    def run_on_ray(
        self,
        output: Path,
        items: Iterator[Record | Failure],
        reporter: Reporter,
        fresh: Progress,
        earlier: Progress | None,
    ) -> None:
        """An output with an extension is put together from the parts at the end."""
        is_folder = output.is_dir() or not output.suffix
        folder = (output if is_folder else output.with_name(f".{output.name}.parts")).resolve()
        if earlier and earlier.complete and output.exists():
            Journal(output, earlier).skip_done(items)
            reporter.done, reporter.failed = earlier.done, earlier.failed
            return
        if not earlier:
            cluster.clear(folder)
            write_note(output, fresh)
        reporter.advice = ADVICE
        shards = []

        def noting() -> Iterator[Record | Failure]:
            for item in items:
                fresh.digest = chain_digest(fresh.digest, [item])
                yield item

        for dealt in cluster.deal(noting(), folder):
            if isinstance(dealt, Failure):
                deque(reporter.count([dealt]), 0)
            else:
                shards.append(dealt)
        deque(reporter.count(cluster.run(str(self.ray), self.settings, shards, self.workers)), 0)
        records = reporter.count(cluster.read_parts(shards))
        if is_folder:
            deque(records, 0)
        else:
            save(records, output)
        fresh.done, fresh.failed, fresh.complete = reporter.done, reporter.failed, True
        write_note(output, fresh)
        if not is_folder:
            shutil.rmtree(folder)
