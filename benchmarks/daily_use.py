"""Time a morning's work: adding to a large store, its pages, and the HTTP API.

The store holds the articles of DATA/unseen, repeated under fresh ids, and the KB of `watchlist`.
Each API request is one article of `watchlist`, so each has a name to link.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

import orjson
import psutil

from benchmarks.sets import BenchSet
from mingshi import Document
from mingshi.formats import read_documents, write_texts
from mingshi.store import Store

STORED = 100_000
ADDED = 100
REQUESTS = 20_000
_CLIENTS = 4
_ROUNDS = 4
_PAGE_REPEATS = 10
_ADD = (
    "import sys; from mingshi.formats import read_documents; from mingshi.store import Store; "
    "Store(sys.argv[1]).add(read_documents(sys.argv[2:]))"
)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.daily_use", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--scale", type=float, default=1, help="of the store and the requests")
    parser.add_argument("--engine", default="default")
    args = parser.parse_args(argv)
    watchlist = BenchSet(args.data, "watchlist")
    articles = list(read_documents([args.data / "unseen" / "news.jsonl.xz"]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "work.db"
        count = round(STORED * args.scale)
        stored = (replace(each, id=str(n)) for n, each in zip(range(count), cycle(articles)))
        seconds = _seconds(lambda: Store(path).add(stored, watchlist.kb, engine=args.engine))
        print(f"storing {count:,} documents: {seconds:.1f} s, {path.stat().st_size / 1e6:.0f} MB")
        _time_adding(path, "ordinary news", articles[:ADDED])
        _time_adding(path, "all with a listed name", watchlist.documents[:ADDED])
        with serving(path) as (port, server):
            _time_pages(path, port)
            _time_api(port, server, watchlist.documents, round(REQUESTS * args.scale))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _time_adding(path: Path, kind: str, documents: list[Document]) -> None:
    documents = [replace(each, id=f"{kind}/{each.id}") for each in documents]
    write_texts(documents, file := path.with_name("today.jsonl"))
    seconds = _seconds(lambda: subprocess.run([sys.executable, "-c", _ADD, path, file], check=True))
    store, ids = Store(path), {each.id for each in documents}
    names = {link.name for link in store.links() if link.doc in ids}
    with store.view() as view:
        sizes = [sum(group.size for group in view.groups(name)) for name in names]
    print(
        f"adding {len(documents)}, {kind}, whole process: {seconds:.2f} s "
        f"({len(names)} names touched, the largest with {max(sizes, default=0):,} rows)"
    )


@contextmanager
def serving(path: Path) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "mingshi", "serve", "--store", str(path), "--port", "0"]
    with subprocess.Popen([*command, "--no-token"], stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", line)):
                raise SystemExit(line)
            yield int(port[1]), psutil.Process(server.pid)
        finally:
            server.terminate()


def _ask(connection: HTTPConnection, address: str, body: bytes | None = None) -> None:
    headers = {"content-type": "application/json"}
    connection.request("POST" if body else "GET", address, body, headers)
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise SystemExit(f"{address}: {response.status} {answer[:200]!r}")


def _time_pages(path: Path, port: int) -> None:
    with Store(path).view() as view:
        name = max(view.names(), key=lambda row: row["entity"] + row["out"] + row["other"])["name"]
    pages = {
        "names": "/",
        "search": f"/?{urlencode({'search': name[0]})}",
        "the largest name": f"/name?{urlencode({'name': name})}",
        "queue": "/review",
        "the largest name's queue": f"/review?{urlencode({'only': name})}",
    }
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        _ask(connection, "/health")
        for title, address in pages.items():
            times = [
                1e3 * _seconds(partial(_ask, connection, address)) for _ in range(_PAGE_REPEATS)
            ]
            print(
                f"page, {title}: median {statistics.median(times):.0f} ms, worst {max(times):.0f}"
            )


def _time_api(port: int, server: psutil.Process, documents: list[Document], count: int) -> None:
    bodies = cycle(orjson.dumps({"documents": [{"id": d.id, "text": d.body}]}) for d in documents)
    share = max(1, count // (_ROUNDS * _CLIENTS))

    def client(batch: list[bytes]) -> None:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            for body in batch:
                _ask(connection, "/api/link", body)

    def one_round() -> None:
        with ThreadPoolExecutor(_CLIENTS) as pool:
            list(pool.map(client, [list(islice(bodies, share)) for _ in range(_CLIENTS)]))

    for done in range(1, _ROUNDS + 1):
        rate = share * _CLIENTS / _seconds(one_round)
        memory = server.memory_info().rss / 1e6
        print(f"API, to {done * share * _CLIENTS:,} requests: {rate:.0f} a second, {memory:.0f} MB")


if __name__ == "__main__":
    main()
