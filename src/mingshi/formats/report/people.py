"""Sort links by person, and into the report's sections."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mingshi.facts.dates import read_date
from mingshi.formats.report.masking import masked, masked_id
from mingshi.formats.report.rows import Row, row_of
from mingshi.markup.ids import short_ids
from mingshi.records import OTHER, OUT, Entry, Link

EntriesOf = Callable[[str], Sequence[Entry]]

SECTIONS = ("hits", "review", "unlisted", "cleared")
_LONGEST_CELL, _LONGEST_TEXT = 80, 200


@dataclass
class Person:
    """An entry, a cluster outside the KB, or just a name, with the rows in each section."""

    name: str
    label: str
    description: str
    rows: dict[str, list[Row]] = field(default_factory=lambda: {each: [] for each in SECTIONS})

    @property
    def title(self) -> str:
        return f"{self.name} {self.label}".strip()


def people_in(links: Sequence[Link], entries_of: EntriesOf | None) -> list[Person]:
    """Return those with the most hits first. Without `entries_of`, only linked ones are known."""
    linked = _linked_entries(links)
    entries = {
        name: linked[name] | {entry.id: entry for entry in (entries_of(name) if entries_of else ())}
        for name in {link.name for link in links}
    }
    people: dict[object, Person] = {}
    for link in sorted(links, key=_date, reverse=True):
        candidates = [label for label, _ in link.candidates if label not in (OUT, OTHER)]
        listed = bool(entries[link.name] or candidates)
        key, name, label, description = _whose(link, entries[link.name], candidates)
        if key not in people:
            people[key] = Person(masked_id(name), masked_id(short_ids(label)), description)
        row = row_of(link, listed, entries[link.name].values())
        people[key].rows[_section(link, listed)].append(row)
    return sorted(people.values(), key=lambda p: (*(-len(p.rows[s]) for s in SECTIONS), p.title))


def _linked_entries(links: Sequence[Link]) -> dict[str, dict[str, Entry]]:
    entries: dict[str, dict[str, Entry]] = defaultdict(dict)
    for link in links:
        if link.kind == "entity" and link.label not in entries[link.name]:
            cells = link.entry_columns.items()
            columns = tuple(cell for cell in cells if "：".join(cell) not in link.description)
            entry = Entry(link.label, link.name, link.description, columns=columns)
            entries[link.name][link.label] = entry
    return entries


def _whose(
    link: Link, entries: dict[str, Entry], candidates: list[str]
) -> tuple[object, str, str, str]:
    """Return a key, name, label and description. A namesake's row goes to the nearest entry."""
    only = list(entries) if len(entries) == 1 else []
    for label in [link.label] if link.kind == "entity" else candidates + only:
        entry = entries.get(label) or Entry(label, link.name)
        return (entry.name, entry.id), entry.name, entry.id, _description(entry)
    if link.kind == "out" and not entries:
        key = link.entity or (link.name, link.label)
        return key, link.name, link.label, _cut(masked(link.description), _LONGEST_TEXT)
    return (link.name, ""), link.name, "", ""


def _section(link: Link, listed: bool) -> str:
    if link.review:
        return "review"
    if link.kind == "entity":
        return "hits"
    return "unlisted" if link.kind == "out" and not listed else "cleared"


def _description(entry: Entry) -> str:
    cells = (
        f"{masked(header)}：{_cut(masked(value, header), _LONGEST_CELL)}"
        for header, value in entry.columns
    )
    return "；".join(filter(None, (*cells, _cut(masked(entry.text), _LONGEST_TEXT))))


def _cut(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]}…"


def _date(link: Link) -> tuple[int, ...]:
    return read_date(str(link.columns.get("date") or "")) or ()
