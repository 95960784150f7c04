"""Share calls between this process and some workers, and give the results in order."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from mingshi.errors import MingshiError
from mingshi.parallel.process import Worker

T = TypeVar("T")
R = TypeVar("R")

# How many calls for each job may be under way, or done and waiting for an earlier one.
_AHEAD = 8
# On Windows, Ctrl-C cannot interrupt a wait.
_WAKE_SECONDS = 0.1


class Pool(Protocol):
    """Processes here, or a cluster."""

    def map(self, function: Callable[[T], R], arguments: Iterable[T]) -> Iterator[R]: ...


@dataclass(slots=True)
class _Call:
    argument: Any
    future: Future[Any]


class Workers:
    """`jobs` processes, of which this is one. The others start at once, and run `prepare`.

    Leaving the context kills them.
    """

    def __init__(self, jobs: int = 1, prepare: Callable[[], object] | None = None) -> None:
        if jobs < 1:
            raise MingshiError(f"the number of jobs is 1 or more, not {jobs}")
        self._workers = [Worker(prepare) for _ in range(jobs - 1)]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        # Each thread only waits for a worker's answer.
        self._threads = ThreadPoolExecutor(max(jobs - 1, 1))
        self._ahead = _AHEAD * jobs
        self._function: object = None
        self._pickled = b""

    @staticmethod
    def of(jobs: "int | Workers") -> AbstractContextManager["Workers"]:
        """Start so many, or borrow those that were started earlier."""
        return nullcontext(jobs) if isinstance(jobs, Workers) else Workers(jobs)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *error: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def map(self, function: Callable[[T], R], arguments: Iterable[T]) -> Iterator[R]:
        """Like `map`. The first call stays in this process, so put the bulkiest argument first.

        Of an iterator, only a few arguments and results are held at a time.
        """
        if not self._workers:
            yield from map(function, arguments)
            return
        ahead = len(arguments) if isinstance(arguments, Sized) else self._ahead
        arguments = iter(arguments)
        if function is not self._function:
            self._function, self._pickled = function, pickle.dumps(function)
        calls = deque(_Call(first, Future()) for first in islice(arguments, 1))
        while calls:
            for argument in islice(arguments, ahead - len(calls)):
                future = self._threads.submit(self._lend, self._pickled, argument)
                calls.append(_Call(argument, future))
            while not calls[0].future.done():
                if not _take_over(function, calls):
                    wait([calls[0].future], _WAKE_SECONDS)
            yield calls.popleft().future.result()

    def _lend(self, function: bytes, argument: object) -> Any:
        worker = self._idle.get()
        try:
            return worker.call(function, argument)
        finally:
            self._idle.put(worker)


def _take_over(function: Callable[[Any], Any], calls: Iterable[_Call]) -> bool:
    """Make the first call that no worker has begun, unless an earlier one has failed."""
    for call in calls:
        if call.future.cancel():
            call.future = Future()
            try:
                call.future.set_result(function(call.argument))
            except MingshiError as error:  # Raised in its turn, as with one job.
                call.future.set_exception(error)
            return True
        if call.future.done() and call.future.exception():
            break
    return False


def cores() -> int:
    """Return how many cores this process may use, within a container's quota too."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = count or 1
    with suppress(OSError, ValueError):  # There is no such file, or the quota is "max".
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        count = min(count, -(-quota // period))
    return count
