"""What the commands say on standard error: progress, warnings and failures, never any text."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rich.console import Console
from rich.progress import Progress
from typer import Exit

from ..formats.files import STDIN, read_files
from ..formats.record import Failure, InputError, Record
from ..formats.source import Options, logger
from .table import plain

FAILED, BAD_USAGE, STOPPED, INTERRUPTED = 1, 2, 3, 130


class Reporter(logging.Handler):
    def __init__(self, *, quiet: bool) -> None:
        super().__init__()
        self.console = Console(stderr=True, soft_wrap=True)
        self.bar = Progress(
            console=self.console,
            disable=quiet or not self.console.is_terminal,
            redirect_stdout=False,
        )
        self.task = self.bar.add_task("0 documents", total=None)
        self.done = self.failed = 0
        self.advice = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.console.print(plain(f"Warning: {record.getMessage()}", "yellow"))

    def read(self, files: list[Path], options: Options) -> Iterator[Record | Failure]:
        def counted(stream: BinaryIO) -> BinaryIO:
            return self.bar.wrap_file(stream, task_id=self.task)

        if STDIN in files or not all(file.is_file() for file in files):
            return read_files(files, options)
        self.bar.update(self.task, total=sum(file.stat().st_size for file in files))
        return read_files(files, options, counted)

    def count(self, results: Iterable[Record | Failure]) -> Iterator[Record]:
        """The records. The failures are reported."""
        for result in results:
            if isinstance(result, Failure):
                self.console.print(plain(result, "red"))
                self.failed += 1
            else:
                self.done += 1
                self.bar.update(self.task, description=f"{self.done:,} documents")
                yield result


@contextmanager
def reporting(*, quiet: bool = False) -> Iterator[Reporter]:
    """Ends the command with a message and the exit status that its outcome calls for."""
    reporter = Reporter(quiet=quiet)
    logger.addHandler(reporter)
    status, message = 0, ""
    try:
        with reporter.bar:
            yield reporter
        if reporter.failed:
            status, message = (
                FAILED,
                f"{reporter.done:,} documents done, {reporter.failed:,} failed.",
            )
    except InputError as error:
        status, message = BAD_USAGE, f"Error: {error}"
    except BrokenPipeError:
        raise
    except OSError as error:
        status, message = STOPPED, f"Stopped: {error.strerror or error}. {reporter.advice}"
    except KeyboardInterrupt:
        status, message = INTERRUPTED, f"Interrupted. {reporter.advice}"
    finally:
        logger.removeHandler(reporter)
    if status:
        reporter.console.print(plain(message))
        raise Exit(status)
