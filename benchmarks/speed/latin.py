"""Screening with a list in Latin letters, beside the same list in characters."""

from dataclasses import replace
from pathlib import Path

from pypinyin import lazy_pinyin

from benchmarks.speed import inputs
from benchmarks.speed.session import Session
from mingshi import Entry, KnowledgeBase
from training import corpus

_PEOPLE, _ARTICLES = 20_000, 2_000


def romanised(session: Session) -> None:
    """The target is half as fast, in twice the memory."""
    listed = KnowledgeBase.read(session.data / "bench/executives/kb.csv")
    people = [entry for entry in listed if len(entry.name) < 4][: session.scaled(_PEOPLE)]
    articles = session.scaled(_ARTICLES)
    docs = inputs.write_lines(session.folder / "feed.jsonl", inputs.feed(session.data, articles))
    runs = []
    for script, entries in (("characters", people), ("pinyin", map(_in_pinyin, people))):
        kb = _write(session.folder / "kb.jsonl", list(entries))
        runs.append(session.call("link", docs, session.out, session.processes, "default", kb))
        rows = list(corpus.records(session.out))
        other = sum(row["kind"] == "other" for row in rows)
        session.notes.append(f"In {script}: {len(rows):,} rows, of which {other:,} are Other.")
    job = f"{len(people):,} people in pinyin, {articles:,} articles"
    session.report(job, runs[1], {"the same in characters": runs[0]})


def _in_pinyin(entry: Entry) -> Entry:
    surname, *given = lazy_pinyin(entry.name)
    return replace(entry, name=f"{surname.upper()} {''.join(given).title()}")


def _write(path: Path, entries: list[Entry]) -> Path:
    rows = ({"id": each.id, "name": each.name, **dict(each.columns)} for each in entries)
    return inputs.write_lines(path, rows)
