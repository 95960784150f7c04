"""Describe and resolve on a Dask cluster. Documents and profiles stay on its workers."""

import hashlib
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

from mingshi.engine import Profile
from mingshi.errors import MingshiError
from mingshi.formats.documents import Reading, Receipt
from mingshi.parallel.pieces import Piece, batches, work_through
from mingshi.parallel.steps import Groups, Steps
from mingshi.records import Document, Entry, Link
from mingshi.support.extras import require

_CONNECT_SECONDS = 5
_NO_WORKER_SECONDS = 60
_POLL_SECONDS = 1
_AHEAD = 8

T = TypeVar("T")
R = TypeVar("R")

# A name's key, the number of a piece, and the name's profiles in that piece.
_Share = tuple[str, int, list[Profile[Any]]]


def link_on_cluster(steps: Steps, documents: Iterable[Document], address: str) -> list[Link]:
    """Return the rows, in no order."""
    pieces = documents.parts if isinstance(documents, Reading) else batches(documents)
    with _connect(address) as client:
        # As a task, and not scattered, it is made again if the workers that hold it are lost.
        shared = client.submit(pickle.loads, pickle.dumps(steps.without_entries()), pure=False)
        described = [
            client.submit(_describe, shared, pickle.dumps(piece), pure=False) for piece in pieces
        ]
        names: set[str] = set()
        for receipt, keys in _results(client, client.map(_summary, described)):
            names.update(keys)
            if isinstance(documents, Reading):
                documents.settle(receipt)
        if isinstance(documents, Reading):
            documents.close()
        if not names:
            return []
        met = pickle.dumps({name: steps.kb.candidates(name) for name in names})
        entries = client.submit(pickle.loads, met, pure=False)
        resolving = [
            require("dask", "dask").delayed(_resolve)(some_names, shared, entries)
            for some_names in _shuffled(described)
        ]
        resolved = client.compute(resolving)
        return list(chain.from_iterable(_results(client, resolved)))


class _ClusterPool:
    """Only a few arguments and results for each thread are on the cluster at a time."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def map(self, function: Callable[[T], R], arguments: Iterable[T]) -> Iterator[R]:
        client = self._client
        shared = client.submit(pickle.loads, pickle.dumps(function), pure=False)
        ahead = _AHEAD * max(sum(client.nthreads().values()), 1)
        waiting: deque[Any] = deque()
        for argument in arguments:
            waiting.append(client.submit(_call, shared, pickle.dumps(argument), pure=False))
            if len(waiting) > ahead:
                yield from map(pickle.loads, _results(client, [waiting.popleft()]))
        yield from map(pickle.loads, _results(client, waiting))


@contextmanager
def cluster_pool(address: str) -> Iterator[_ClusterPool]:
    with _connect(address) as client:
        yield _ClusterPool(client)


def _call(function: Callable[[Any], Any], argument: bytes) -> bytes:
    return pickle.dumps(function(pickle.loads(argument)))


def _shuffled(described: Sequence[Any]) -> Any:
    """Return tasks that each gather all the shares of some names, from worker to worker."""
    shares = require("dask", "dask").delayed(_shares)
    bag = require("dask.bag", "dask").from_delayed(
        [shares(piece, number) for number, piece in enumerate(described)]
    )
    return bag.groupby(itemgetter(0), shuffle="tasks").to_delayed()


def _describe(steps: Steps, piece: bytes) -> tuple[Receipt | None, Groups]:
    """The piece comes pickled, or Dask would search each of its documents for futures."""
    unpacked: Piece = pickle.loads(piece)
    receipt, profiles = work_through(steps.describe, unpacked)
    return receipt, steps.group(profiles)


def _summary(described: tuple[Receipt | None, Groups]) -> tuple[Receipt | None, list[str]]:
    receipt, groups = described
    return receipt, list(groups)


def _shares(described: tuple[Receipt | None, Groups], number: int) -> list[_Share]:
    return [(key, number, profiles) for key, profiles in described[1].items()]


def _resolve(
    names: Iterable[tuple[str, list[_Share]]], steps: Steps, entries: Mapping[str, list[Entry]]
) -> list[Link]:
    return steps.resolve_all(
        ([each for *_, share in sorted(shares, key=itemgetter(1)) for each in share], entries[key])
        for key, shares in names
    )


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    distributed = require("distributed", "dask")
    if not address.strip():  # Dask would start a cluster of its own.
        raise MingshiError("the scheduler's address is empty; write it as tcp://HOST:PORT")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MingshiError(
            f"{address}: no Dask scheduler answers there; check that it runs, "
            "and that its address is tcp://HOST:PORT"
        ) from error
    try:
        with client.as_current():
            _check_editions(client, address)
            yield client
    except distributed.KilledWorker as error:
        raise MingshiError(
            f"{address}: workers died again and again on one task; give each more memory"
        ) from error
    except (CancelledError, ConnectionError, distributed.comm.CommClosedError) as error:
        raise MingshiError(f"{address}: the connection to the scheduler was lost") from error
    finally:
        with suppress(OSError, CancelledError):  # The scheduler may be gone.
            client.close(timeout=_CONNECT_SECONDS)


def _check_editions(client: Any, address: str) -> None:
    """Other code or weights on one worker would silently change some of the rows."""
    _await_worker(client)
    advice = "install the same mingshi on the scheduler and on every worker"
    try:
        editions = client.run(_edition)
    except ImportError as error:
        raise MingshiError(f"{address}: {error}; {advice}") from error
    own = _edition()
    if others := [worker for worker, edition in editions.items() if edition != own]:
        raise MingshiError(f"{others[0]}: has another version of mingshi; {advice}")


def _edition() -> str:
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.glob("weights/*.*")], key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r", b""))  # A Windows clone has CRLF.
    return digest.hexdigest()


def _results(client: Any, futures: Sequence[Any]) -> Iterator[Any]:
    """Yield results in order. Dask alone would wait for ever once every worker is gone."""
    for future in futures:
        while True:
            try:
                result = future.result(timeout=_POLL_SECONDS)
                break
            except TimeoutError:
                _await_worker(client)
        future.release()
        yield result


def _await_worker(client: Any) -> None:
    deadline = time.monotonic() + _NO_WORKER_SECONDS
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise MingshiError(
                f"{client.scheduler.address}: has had no worker for {_NO_WORKER_SECONDS} s; "
                "start some with `dask worker`"
            )
        time.sleep(_POLL_SECONDS / 10)
