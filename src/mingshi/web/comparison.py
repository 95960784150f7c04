"""The queue's table of facts: the document's beside those of each entry on offer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mingshi.records import OTHER, OUT, Fact, Link
from mingshi.store import Store
from mingshi.store.views import View
from mingshi.web.choices import Choice


class Line(NamedTuple):
    """One field: what the document says, and a cell for each entry."""

    field: str
    said: str
    cells: list[Fact | None]


class Comparison(NamedTuple):
    entries: list[Choice]
    lines: list[Line]


def comparison(store: Store, view: View, link: Link, choices: Sequence[Choice]) -> Comparison:
    """A row keeps the facts of one entry only. The others' need the engine, which may be busy."""
    entries = [each for each in choices if each.kind == "entity" and each.key]
    if (entries[1:] or not link.facts) and store.engine_lock.acquire(blocking=False):
        try:
            facts = view.facts_against(link, [each.label for each in entries])
        finally:
            store.engine_lock.release()
        if any(facts.values()):
            return _table(entries, facts)
    nearest = _nearest(link) or (entries[0].label if len(entries) == 1 else "")
    known = [each for each in entries if each.label == nearest] or [Choice("entity", nearest)]
    return _table(known, {nearest: link.facts})


def _nearest(link: Link) -> str:
    if link.kind == "entity":
        return link.label
    return next((label for label, _ in link.candidates if label not in (OUT, OTHER)), "")


def _table(entries: list[Choice], facts: Mapping[str, Sequence[Fact]]) -> Comparison:
    columns = [{fact.field: fact for fact in facts[each.label]} for each in entries]
    lines = []
    for field in dict.fromkeys(field for column in columns for field in column):
        cells = [column.get(field) for column in columns]
        said = "；".join(dict.fromkeys(cell.text for cell in cells if cell))
        lines.append(Line(field, said, cells))
    return Comparison(entries, lines)
