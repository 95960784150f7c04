"""The jobs that have a target."""

import shutil
import sys
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.inputs import SHARED_NAME, Row, write_lines
from benchmarks.speed.session import Session
from mingshi.default.linking.blocks import BLOCK
from mingshi.recognize.finder import Finder
from mingshi.scoring import Label, read_labels, score
from training import corpus

_ARTICLE = 1_000


def start(session: Session) -> None:
    peers = {"bare Python": session.run(sys.executable, "-c", "")}
    for argument in ("--help", "demo"):
        session.report(f"mingshi {argument}", session.command(argument), peers)


def dense(session: Session) -> None:
    bench, docs = session.bench("namesakes"), session.folder / "docs"
    names = sorted(bench.docs_path.iterdir())
    for name in names[: session.scaled(len(names))]:
        shutil.copytree(name, docs / name.name)
    peers = session.peers(bench.kb_path, docs, "spacy")
    session.link("dense", bench.kb_path, docs, peers)
    alone = session.call("link", docs, session.out, 1, "default", bench.kb_path)
    session.report("dense, one process", alone, peers)


def screening(session: Session) -> None:
    kb, count = session.bench("watchlist").kb_path, session.scaled(100_000)
    docs = write_lines(session.folder / "feed.jsonl", inputs.long_feed(session.data, count))
    peers = session.peers(kb, docs) | {"bare scan": session.call("scan", docs, kb)}
    job = f"screening {count:,} articles"
    session.link(job, kb, docs, peers)
    if address := session.args.scheduler:
        run = session.command("link", docs, "--kb", kb, "-o", session.out, "--scheduler", address)
        session.report(f"{job}, on Dask (the client's memory)", run, peers)


def no_list(session: Session) -> None:
    count = session.scaled(1_000)
    docs = write_lines(session.folder / "feed.jsonl", inputs.feed(session.data, count))
    options = (docs, "-o", session.out, *session.jobs)
    peers = session.released("link", *options)
    for command in ("link", "people"):
        run = session.command(command, *options)
        session.report(f"{command} with no KB, {count:,} articles", run, peers)


def first_result(session: Session) -> None:
    """A register of 20,000 directors, and one article about some of them."""
    bench = session.bench("executives")
    docs = write_lines(session.folder / "one.jsonl", islice(corpus.records(bench.docs_path), 1))
    command = ("link", docs, "--kb", bench.kb_path, "-o", session.out)
    peers = {"demo": session.command("demo")} | session.released(*command)
    session.report("executives, to the first result", session.command(*command), peers)


def latency(session: Session) -> None:
    """Every document has a listed name in it, and most bring an entry that is new."""
    bench = session.bench("watchlist")
    finder = Finder(bench.kb.spellings())
    texts = (document.text[:_ARTICLE] for document in bench.documents)
    named = ({"text": text} for text in texts if len(text) == _ARTICLE and any(finder.find(text)))
    docs = write_lines(session.folder / "each.jsonl", islice(named, session.scaled(300, 30)))
    peers = {"rjieba, cutting it": session.self_timed("cut_each", docs)}
    session.report(
        "one document, median", session.self_timed("link_each", docs, bench.kb_path), peers
    )


def large_kb(session: Session) -> None:
    count = session.scaled(1_000_000)
    kb = write_lines(session.folder / "kb.jsonl", inputs.many_entries(session.data, count))
    name = next(inputs.many_entries(session.data, 1))["name"]
    for articles in (1, session.scaled(1_000, 2)):
        rows = [{"id": "first", "text": f"{name}出席会议。"}]
        rows += inputs.feed(session.data, articles - 1)
        docs = write_lines(session.folder / "feed.jsonl", rows)
        session.link(f"{count:,} entries, {articles:,} articles", kb, docs, session.peers(kb, docs))


def many_firms(session: Session) -> None:
    """The peer is as many personal names, and the target at most twice its time and memory."""
    count, articles = session.scaled(100_000), session.scaled(2_000, 2)
    docs = write_lines(session.folder / "feed.jsonl", inputs.feed(session.data, articles))
    firms, persons = (
        session.command("link", docs, "--kb", kb, "-o", session.out, *session.jobs)
        for make in (inputs.many_firms, inputs.many_entries)
        for kb in [write_lines(session.folder / "kb.jsonl", make(session.data, count))]
    )
    job = f"{count:,} firms by registered name, {articles:,} articles"
    session.report(job, firms, {"as many people": persons})


def large_name(session: Session) -> None:
    """The peer compares all pairs, so it gets only the sample."""
    count = session.scaled(100_000, 2 * BLOCK)
    entries, rows = inputs.one_name(inputs.renamed_people(session.data), count, 200)
    kb = write_lines(session.folder / "kb.jsonl", entries)
    session.notes.append(f"One name, {len(entries)} entries:")
    sample = rows[:BLOCK]
    for part in (sample, rows):
        docs = _write_documents(session, part)
        peers = session.peers(kb, docs) if part is sample else {}
        session.link(f"one name, {len(part):,} documents", kb, docs, peers)
        predicted = read_labels(session.out)
        for scored in (sample,) if part is sample else (sample, rows):
            gold = {(SHARED_NAME, row["id"]): Label.parse(row["label"]) for row in scored}
            result = score(gold, predicted)
            shares = {"F": result.f1, "kept": result.kept, "cleared": result.cleared}
            shares["Out pairwise F"] = result.out_pairwise_f1
            figures = (f"{name} {100 * x:.1f}" for name, x in shares.items() if x is not None)
            session.notes.append(
                f"- {len(part):,} linked together, {len(scored):,} scored: {', '.join(figures)}"
            )


def growth(session: Session) -> None:
    """Each job's peer is itself at a tenth of the size, so 1/12 is 0.083 times as fast."""
    persons, watchlist = inputs.renamed_people(session.data), session.bench("watchlist")
    kb = session.folder / "kb.jsonl"

    def one_name(documents: int, entries: int) -> tuple[Path, ...]:
        listed, rows = inputs.one_name(persons, documents, entries)
        return _write_documents(session, rows), write_lines(kb, listed)

    def joined(articles: int) -> Path:
        texts = (each.text for each in islice(cycle(watchlist.documents), articles))
        return write_lines(session.folder / "book.jsonl", [{"title": "书", "text": "".join(texts)}])

    def feed(articles: int) -> Path:
        return write_lines(session.folder / "feed.jsonl", inputs.long_feed(session.data, articles))

    def spellings(count: int) -> Path:
        people = session.scaled(2_000)
        return write_lines(kb, inputs.many_spellings(session.data, people, count // people))

    def entries(count: int) -> Path:
        return write_lines(kb, inputs.many_entries(session.data, count))

    for what, base, make in (
        ("articles screened", 5_000, lambda n: (feed(n), watchlist.kb_path)),
        ("documents about one name", 500, lambda n: one_name(n, 20)),
        ("entries of one name", 50, lambda n: one_name(session.scaled(BLOCK), n)),
        ("entries in all", 50_000, lambda n: (feed(1), entries(n))),
        ("spellings in all", 10_000, lambda n: (feed(session.scaled(500)), spellings(n))),
        ("articles as one document", 100, lambda n: (joined(n), watchlist.kb_path)),
        ("articles as one document, no KB", 100, lambda n: (joined(n),)),
    ):
        size = session.scaled(base)
        small, large = (session.self_timed("link_loaded", *make(n)) for n in (size, 10 * size))
        session.report(f"{10 * size:,} {what}", large, {"a tenth of it": small})


def _write_documents(session: Session, rows: list[Row]) -> Path:
    unlabelled = ({"id": row["id"], "text": row["text"]} for row in rows)
    return write_lines(session.folder / "docs.jsonl", unlabelled)
