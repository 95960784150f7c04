"""Time decisions on a name with 10,000 documents, beside resolving that name whole.

Each document is a sentence of `watchlist` under one name, and then its own stretch of DATA/unseen.
The entries are five of `watchlist`'s. In the browser's part, the name is catching up all the time.
"""

import argparse
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from html import unescape
from http.cookiejar import CookieJar
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.daily_use import serving
from benchmarks.sets import BenchSet
from mingshi import Document, KnowledgeBase
from mingshi.engine import sentence_around
from mingshi.formats import read_documents
from mingshi.store import Store

DOCUMENTS = 10_000
NAME = "余晖"
_ENTRIES = 5
_STRETCH = 100
_DECISIONS = 30
_READING_SECONDS = 0.5
_CHOICES = (("entity", "0"), ("out", ""), ("other", ""))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.large_name", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--documents", type=int, default=DOCUMENTS)
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        fill(path := Path(folder) / "work.db", args.data, args.documents)
        time_calls(path)
        time_pages(path)


def fill(path: Path, data: Path, count: int) -> None:
    watchlist = BenchSet(data, "watchlist")
    entries = [
        replace(entry, id=str(number), name=NAME, text=entry.text.replace(entry.name, NAME))
        for number, entry in enumerate(watchlist.kb.entries[:_ENTRIES])
    ]
    news = "".join(each.text for each in read_documents([data / "unseen" / "news.jsonl.xz"]))
    sentences = enumerate(islice(cycle(_sentences(watchlist)), count))
    documents = (
        Document(said + news[n * _STRETCH : (n + 1) * _STRETCH], str(n)) for n, said in sentences
    )
    Store(path).add(documents, KnowledgeBase(entries))


def _sentences(watchlist: BenchSet) -> Iterator[str]:
    names = re.compile("|".join(re.escape(entry.name) for entry in watchlist.kb))
    for document in watchlist.documents:
        if found := names.search(document.text):
            yield sentence_around(document.text, found.span()).replace(found[0], NAME)


def time_calls(path: Path) -> None:
    store = Store(path)
    rulings = zip(range(_DECISIONS), cycle(_CHOICES))
    calls = [partial(store.decide, str(doc), NAME, *choice) for doc, choice in rulings]
    deciding = [_seconds(call, time.process_time) for call in calls]
    with store.view() as view:
        clusters = [group.label for group in view.groups(NAME, _DECISIONS) if group.kind == "out"]
    calls = [partial(store.promote, NAME, label) for label in clusters[:_ENTRIES]]
    adding = [_seconds(call, time.process_time) for call in calls]
    whole = _seconds(store.catch_up, time.process_time)
    print(f"Store.decide, CPU: {_summary(deciding)}")
    print(f"Store.promote of the largest clusters, CPU: {_summary(adding)}")
    print(
        f"catching up, CPU: {whole:.1f} s, or {whole / statistics.median(deciding):,.0f} times that"
    )


def time_pages(path: Path) -> None:
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    with serving(path) as (port, server):
        pages, times, work = [], [], []

        def load(address: str, form: bytes | None = None) -> None:
            pages.append(browser.open(f"http://127.0.0.1:{port}{address}", form).read().decode())

        load("/review")
        for kind, label in islice(cycle(_CHOICES), _DECISIONS):
            time.sleep(_READING_SECONDS)
            hidden = re.findall(
                r'hidden" name="(\w+)" value="([^"]*)', pages[-1].split("</form>")[0]
            )
            form = {field: unescape(value) for field, value in hidden}
            sent = urlencode(form | {"choice": f'["{kind}", "{label}"]'}).encode()
            before = sum(server.cpu_times()[:2])
            times.append(_seconds(partial(load, "/decide", sent), time.perf_counter))
            work.append(sum(server.cpu_times()[:2]) - before)
    print(f"a decision and the next page, by the clock: {_summary(times)}")
    print(f"all of the server's CPU meanwhile: {_summary(work)}")


def _seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


def _summary(seconds: list[float]) -> str:
    return f"median {1e3 * statistics.median(seconds):.0f} ms, worst {1e3 * max(seconds):.0f} ms"


if __name__ == "__main__":
    main()
