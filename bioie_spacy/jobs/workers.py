"""Worker processes on one machine. Results come in order, and outlast a worker's death."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import chain

from ..formats.record import Failure, InputError, Record
from .settings import Batch, Extractor, Settings

# After so many deaths with no result between them, the documents are tried one by one.
RETRIES = 2


def start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with its parent, however that ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def load(settings: Settings) -> Extractor:
    return Extractor(settings, threads=1)


def work(settings: Settings, batch: Batch) -> Batch:
    return load(settings)(batch)


class Workers:
    """They are spawned, since a fork can inherit the locks of threads that it doesn't have."""

    def __init__(self, settings: Settings, count: int) -> None:
        self.settings, self.count = settings, count
        self.pool = self.start()
        # Shows at once whether the pipeline loads.
        for future in [self.submit([]) for _ in range(count)]:
            if isinstance(error := future.exception(), InputError):
                raise error

    def start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), start_worker)

    def submit(self, batch: Batch) -> Future[Batch]:
        try:
            return self.pool.submit(work, self.settings, batch)
        except BrokenProcessPool:
            self.pool = self.start()
            return self.pool.submit(work, self.settings, batch)

    def map(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        waiting: deque[tuple[Batch, Future[Batch]]] = deque()
        try:
            for batch in chain(batches, [None]):
                if batch is not None:
                    waiting.append((batch, self.submit(batch)))
                while len(waiting) > (0 if batch is None else 2 * self.count):
                    yield self.collect(*waiting.popleft())
        finally:
            self.pool.shutdown(wait=False, cancel_futures=True)

    def collect(self, batch: Batch, future: Future[Batch]) -> Batch:
        for _ in range(RETRIES):
            if not isinstance(future.exception(), BrokenProcessPool):
                return future.result()
            future = self.submit(batch)
        if not isinstance(future.exception(), BrokenProcessPool):
            return future.result()
        if len(batch) > 1:
            return [
                result for item in batch for result in self.collect([item], self.submit([item]))
            ]
        if isinstance(self.submit([]).exception(), BrokenProcessPool):
            raise ChildProcessError(
                "the workers keep dying, even with no document. Is memory short?"
            )
        cause = "the worker died on it each time. Is memory short?"
        return [
            Failure(f"id {item.id}", cause) if isinstance(item, Record) else item for item in batch
        ]
