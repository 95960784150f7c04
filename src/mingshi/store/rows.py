"""A name's rows as the table `links` holds them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from mingshi.records import Link
from mingshi.store.clusters import Clusters
from mingshi.store.codec import dump_record
from mingshi.store.documents import sortable_day
from mingshi.store.rulings import Member, Ruling
from mingshi.store.state import State

SAME_AS = "same_as"


class Stored(NamedTuple):
    name_key: str
    doc: int
    bearer: int
    story: int
    kind: str
    label: str
    review: bool
    probability: float
    asked: bool
    cluster: int | None
    decision: int | None
    data: bytes
    entity: str | None
    day: str
    doubt: str | None
    cause: int | None


class Rows:
    """Gathers rows of one name, with lasting labels, and then writes those that differ."""

    def __init__(
        self,
        db: Connection,
        state: State,
        key: str,
        name: str,
        asked: Iterable[tuple[int, int]] = (),
    ) -> None:
        """`asked` are the stories and bearers that rows which stay already ask about."""
        self._db, self._key, self._name = db, key, name
        self.persons = state.candidates(name)
        self.clusters = Clusters(db, name)
        self._entities = state.entities
        self._rows: list[Stored] = []
        self._asked = set(asked)

    def add(
        self,
        member: Member,
        story: int,
        link: Link,
        cluster: int | None,
        ruling: Ruling | None,
        doubt: tuple[str, int] | None = None,
    ) -> None:
        label, columns = link.label, link.columns
        entity = self._entities[self.persons[label]] if link.kind == "entity" else None
        if cluster:
            label, entity = self.clusters.labels[cluster], self.clusters.entity(cluster)
            if others := self.clusters.other_names(cluster):
                columns = {SAME_AS: "; ".join(others), **columns}
        link = replace(
            link,
            name=self._name,
            label=label,
            probability=1.0 if ruling else link.probability,
            review=bool(doubt or (link.review and not ruling)),
            columns=columns,
            entity=entity,
            decided_by=ruling.who if ruling else "",
        )
        question = story, member[1]
        asked = link.review and question not in self._asked
        if asked:
            self._asked.add(question)
        self._rows.append(
            Stored(
                self._key,
                *member,
                story,
                link.kind,
                label,
                link.review,
                link.probability,
                asked,
                cluster,
                ruling.key if ruling else None,
                dump_record(link),
                entity,
                sortable_day(columns.get("date", "")),
                *(doubt or (None, None)),
            )
        )

    def save(self, old: Mapping[Member, Stored]) -> list[Member]:
        """Replace the `old` rows. Return those that are new, or differ in label or review."""
        new = {(row.doc, row.bearer): row for row in self._rows}
        written = {member: row for member, row in new.items() if row != old.get(member)}
        self.clusters.save()
        self._db.executemany(
            f"REPLACE INTO links VALUES ({', '.join('?' * len(Stored._fields))})", written.values()
        )
        self._db.executemany(
            "DELETE FROM links WHERE name_key = ? AND doc = ? AND bearer = ?",
            ((self._key, *member) for member in old.keys() - new.keys()),
        )
        self._count()
        return [m for m, row in written.items() if m not in old or _news(old[m]) != _news(row)]

    def _count(self) -> None:
        self._db.execute("DELETE FROM names WHERE name_key = ?", (self._key,))
        self._db.execute(
            "INSERT INTO names SELECT name_key, :name, sum(kind = 'entity'), sum(kind = 'out'),"
            " sum(kind = 'other'), (SELECT count(*) FROM links WHERE asked AND name_key = :key)"
            " FROM links WHERE name_key = :key GROUP BY name_key",
            {"key": self._key, "name": self._name},
        )


def by_member(rows: Iterable[Iterable[object]]) -> dict[Member, Stored]:
    return {(row.doc, row.bearer): row for row in map(Stored._make, rows)}


def _news(row: Stored) -> tuple[object, ...]:
    return row.kind, row.label, row.review
