"""Sharing a CPU's cores between the encoder and the components around it."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

# With more in the background, it would run out of jobs while its caller did one on a single core.
FEW_CORES = 3


def limit_worker_threads() -> None:
    """A forked worker would wait for ever on the threads that its parent had started."""
    if multiprocessing.parent_process():
        torch.set_num_threads(1)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Limit the operations of the calling thread."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@dataclass
class Job:
    work: Callable[[], Any]
    future: Future[Any]


class Background:
    """A thread that works ahead on all cores but one. Its caller helps rather than wait."""

    def __init__(self) -> None:
        self.cores = torch.get_num_threads() - 1
        self.pool = ThreadPoolExecutor(1)
        self.jobs: deque[Job] = deque()

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """All items start now. Results must be read in the order in which they were asked for."""
        works = [partial(function, item) for item in items]
        for work in works:
            self.jobs.append(Job(work, self.pool.submit(torch_threads(self.cores)(work))))
        return (self.next_result() for _ in works)

    def next_result(self) -> Any:
        for job in self.jobs:
            if self.jobs[0].future.done() or self.cores > FEW_CORES:
                break
            if job.future.cancel():
                job.future = Future()
                job.future.set_result(job.work())
        return self.jobs.popleft().future.result()

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)
        # New threads start with the number that was set last, by whichever thread.
        torch.set_num_threads(torch.get_num_threads())
