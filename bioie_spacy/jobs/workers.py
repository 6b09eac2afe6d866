"""Worker processes on one machine. Results come in order, and outlast a worker's death."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from queue import SimpleQueue

from ..formats.record import Failure, Record
from ..lookahead import ahead
from .settings import Batch, Extractor, Settings

# After so many deaths on one batch, its documents are tried one by one.
TRIES = 3
# A fork could inherit the locks of threads that it doesn't have.
SPAWN = multiprocessing.get_context("spawn")


def serve(settings: Settings, pipe: Connection) -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with its parent, however that ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    load = cache(partial(Extractor, settings, threads=1))
    with suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            try:
                answer: Batch | Exception = load()(batch)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = error
            pipe.send(answer)


class Worker:
    """It has a pipe of its own. On a pool's shared one, half a message would block all others."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lock, self.closed = threading.Lock(), False
        self.start()

    def start(self) -> None:
        self.pipe, theirs = SPAWN.Pipe()
        self.process = SPAWN.Process(target=serve, args=(self.settings, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.process.kill()

    def ask(self, batch: Batch) -> Batch | None:
        """None if the process dies each time."""
        for _ in range(TRIES):
            try:
                self.pipe.send(batch)
                answer = self.pipe.recv()
            except (EOFError, OSError):
                with self.lock:
                    if self.closed:
                        raise
                    self.start()
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        return None

    def __call__(self, batch: Batch) -> Batch:
        if (results := self.ask(batch)) is not None:
            return results
        if len(batch) > 1:
            return [result for item in batch for result in self([item])]
        if not batch or self.ask([]) is None:
            raise ChildProcessError(
                "the workers keep dying, even with no document. Is memory short?"
            )
        cause = "the worker died on it each time. Is memory short?"
        return [
            Failure(f"id {item.id}", cause) if isinstance(item, Record) else item for item in batch
        ]


class Workers:
    """For each worker, a thread sends the batches and waits for their results."""

    def __init__(self, settings: Settings, count: int) -> None:
        self.workers = [Worker(settings) for _ in range(count)]
        self.threads = ThreadPoolExecutor(count)
        self.idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self.workers:
            self.idle.put(worker)
        try:
            list(self.threads.map(self.work, [[]] * count))  # Shows whether the pipeline loads.
        except BaseException:
            self.close()
            raise

    def work(self, batch: Batch) -> Batch:
        worker = self.idle.get()
        try:
            return worker(batch)
        finally:
            self.idle.put(worker)

    def map(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        started = (self.threads.submit(self.work, batch) for batch in batches)
        try:
            for future in ahead(started, 2 * len(self.workers)):
                yield future.result()
        finally:
            self.close()

    def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.workers:
            worker.close()
