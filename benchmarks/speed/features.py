"""Every command, reader and writer, on a small input and a large one.

The peer is the rjieba script, linking the same documents from JSON Lines.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import files, inputs
from benchmarks.speed.inputs import Row, write_lines
from benchmarks.speed.session import Peers, Session
from mingshi.formats.output import LINK_FORMATS
from training import corpus

_SMALL, _LARGE = 40, 1_000
_ENTRIES_PER_DOCUMENT = 20


class Sample(NamedTuple):
    """Some of the watch list's documents, in a folder of their own."""

    folder: Path
    rows: list[Row]
    docs: Path
    kb: Path
    peers: Peers


def commands(session: Session) -> None:
    out, jobs, processes = session.out, session.jobs, session.processes
    for sample in _samples(session):
        folder, rows, docs, kb, peers = sample
        gold, model = _gold(session, sample), folder / "model"
        for engine in ("template", "default"):
            session.link(f"link, {engine}, {len(rows):,} documents", kb, docs, peers, engine)
        _time(session, sample, "score", ("score", gold, out), ("score", gold, out))
        command = ("link", docs, "-o", out, *jobs)
        _time(session, sample, "link, no KB", command, ("link", docs, out, processes, "default"))
        for engine in ("template", "default"):
            command = ("tag", docs, "--engine", engine, "-o", out, *jobs)
            _time(session, sample, f"tag, {engine}", command, ("tag", docs, out, processes, engine))
        command = ("train", docs, "--kb", kb, "--gold", gold, "-o", model)
        _time(session, sample, "train", command, ("train", docs, kb, gold, model))


def readers(session: Session) -> None:
    for sample in _samples(session):
        for format in (*files.TABLES, *files.PAGES):
            path = files.write_as(format, sample.rows, sample.folder / "read")
            command = ("text", path, "-o", session.out)
            _time(session, sample, f"read {format}", command, ("read", path))
        one = write_lines(sample.folder / "one.jsonl", [{"text": "无"}])
        count = _ENTRIES_PER_DOCUMENT * len(sample.rows)
        entries = list(inputs.many_entries(session.data, count))
        for format in (*files.TABLES, "xml"):
            path = files.write_as(format, entries, sample.folder / "kb")
            command = ("link", one, "--kb", path, "-o", session.out)
            size = f"{count:,} entries"
            _time(session, sample, f"read a KB, {format}", command, ("read_kb", path), size)


def office(session: Session) -> None:
    rows = list(inputs.feed(session.data, session.scaled(_LARGE)))
    for format in ("docx", "pdf"):
        command = ("text", files.write_as(format, rows, session.folder / "read"), "-o", session.out)
        job = f"read {format}, {len(rows):,} documents"
        session.report(job, session.command(*command), session.released(*command))


def writers(session: Session) -> None:
    """The rows come from a store, so that linking is no part of the time."""
    for sample in _samples(session):
        store = sample.folder / "rows.db"
        session.command("link", sample.docs, "--kb", sample.kb, "--store", store)
        for format in LINK_FORMATS:
            out = "-" if format == "table" else sample.folder / f"out.{format}"
            command = ("link", "--store", store, "--format", format, "-o", out)
            _time(session, sample, f"write {format}", command, ("export", store, out, format))


def _samples(session: Session) -> Iterator[Sample]:
    bench = session.bench("watchlist")
    for count in sorted({_SMALL, session.scaled(_LARGE, _SMALL)}):
        folder = session.folder / str(count)
        folder.mkdir()
        rows = list(islice(corpus.records(bench.docs_path), count))
        docs = write_lines(folder / "docs.jsonl", rows)
        yield Sample(folder, rows, docs, bench.kb_path, session.peers(bench.kb_path, docs))


def _gold(session: Session, sample: Sample) -> Path:
    ids = {row["id"] for row in sample.rows}
    header, *lines = corpus.lines(session.bench("watchlist").folder / "gold.tsv")
    own = (line for line in lines if line.split("\t")[0] in ids)
    path = sample.folder / "gold.tsv"
    path.write_text("\n".join([header, *own]), encoding="utf-8")
    return path


def _time(
    session: Session,
    sample: Sample,
    feature: str,
    command: tuple[object, ...],
    call: tuple[object, ...],
    size: str = "",
) -> None:
    job = f"{feature}, {size or f'{len(sample.rows):,} documents'}"
    session.report(f"{job}, command", session.command(*command), sample.peers)
    session.report(f"{job}, Python", session.call(*call), sample.peers)
