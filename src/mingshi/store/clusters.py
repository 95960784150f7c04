"""Lasting `Out_n` labels for clusters that every run works out afresh."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from sqlite3 import Connection

from mingshi.records import OUT
from mingshi.store.codec import now
from mingshi.store.rulings import Member, Ruling
from mingshi.text.fold import name_key


class Clusters:
    """One name's clusters. What is worked out here is written only by `save`."""

    def __init__(self, db: Connection, name: str) -> None:
        self._db, self._name, self._key = db, name, name_key(name)
        query = "SELECT key, label FROM clusters WHERE name_key = ?"
        self.labels: dict[int, str] = dict(db.execute(query, (self._key,)))
        self._last: int = db.execute("SELECT coalesce(max(key), 0) FROM clusters").fetchone()[0]
        self._new: list[int] = []
        self._memberships: list[tuple[Member, int]] = []
        self._heirs: dict[int, int | None] = {}
        self._stands_for: dict[int, int] = {}
        self._entities: dict[int, str] = {}

    def new(self) -> int:
        self._last += 1
        self._new.append(self._last)
        self.labels[self._last] = f"{OUT}_{len(self.labels) + 1:02d}"
        return self._last

    def put(self, member: Member, cluster: int) -> None:
        self._memberships.append((member, cluster))
        self._heirs[cluster] = None

    def local(self, cluster: int) -> int:
        """Return this name's cluster for a decided one, which may be a former alias's."""
        if cluster in self.labels:
            return cluster
        query = "SELECT cluster FROM links WHERE entity = ? AND name_key = ? AND cluster"
        found = [own for own, other in self._stands_for.items() if other == cluster]
        found = found or self._db.execute(query, (self.entity(cluster), self._key)).fetchone()
        self._stands_for[own := found[0] if found else self.new()] = cluster
        return own

    def first_of(self, member: Member) -> int | None:
        query = "SELECT min(cluster) FROM memberships WHERE name_key = ? AND doc = ? AND bearer = ?"
        return self._db.execute(query, (self._key, *member)).fetchone()[0] or None

    def assign(
        self,
        groups: list[list[Member]],
        before: Mapping[Member, int],
        rulings: Mapping[Member, Ruling],
        reserved: Collection[int | None],
    ) -> dict[Member, int]:
        """Give each group the cluster that people chose, or that it continues, or a new one."""
        history: dict[Member, dict[int, bool]] = defaultdict(dict)
        for doc, bearer, cluster, founder in self._db.execute(
            "SELECT doc, bearer, cluster, founder FROM memberships WHERE name_key = ?", (self._key,)
        ):
            history[doc, bearer][cluster] = founder
        decided = {member: each.cluster for member, each in rulings.items()}
        mates = {each.mate: each.cluster for each in rulings.values() if each.mate}
        chosen = {
            index: self.local(cluster)
            for pointers in (mates, decided)
            for index, group in enumerate(groups)
            for member in group
            if (cluster := pointers.get(member))
        }
        taken = {*chosen.values(), *reserved}
        for index, cluster in _continuations(groups, before, history, rulings):
            if index not in chosen and cluster not in taken:
                chosen[index] = cluster
                taken.add(cluster)
        after = {}
        for index, group in enumerate(groups):
            after.update(dict.fromkeys(group, chosen.get(index) or self.new()))
        self._memberships += [each for each in after.items() if each[1] not in history[each[0]]]
        self._note_merges(before, after)
        return after

    def entity(self, cluster: int) -> str:
        """Return what the rows of a cluster, and of all that are joined to it, have in common."""
        cluster = self._stands_for.get(cluster, cluster)
        head = self._joined[cluster][0] if cluster in self._joined else cluster
        if head not in self._entities:
            query = (
                "SELECT coalesce(entity, name || '/' || label) FROM clusters"
                " LEFT JOIN found_joins ON cluster = key WHERE key = ?"
            )
            stored = self._db.execute(query, (head,)).fetchone()
            self._entities[head] = stored[0] if stored else f"{self._name}/{self.labels[head]}"
        return self._entities[head]

    def other_names(self, cluster: int) -> list[str]:
        """Return the name and label of each cluster of another name that this one is joined to."""
        query = "SELECT name || ' ' || label FROM clusters WHERE key = ? AND merged_into IS NULL"
        others = (other for other in self._joined.get(cluster, ()) if other not in self.labels)
        return sorted(name for other in others for (name,) in self._db.execute(query, (other,)))

    def save(self) -> None:
        self._db.executemany(
            "INSERT INTO clusters (key, name_key, name, label) VALUES (?, ?, ?, ?)",
            ((each, self._key, self._name, self.labels[each]) for each in self._new),
        )
        new = set(self._new)
        self._db.executemany(
            "INSERT OR IGNORE INTO memberships VALUES (?, ?, ?, ?, ?)",
            ((self._key, *member, each, each in new) for member, each in self._memberships),
        )
        self._db.executemany(
            "UPDATE clusters SET merged_into = ?, merged_at = ? WHERE key = ?",
            ((heir, heir and now(), old) for old, heir in self._heirs.items()),
        )

    @cached_property
    def _joined(self) -> dict[int, list[int]]:
        return joined_clusters(self._db)

    def _note_merges(self, before: Mapping[Member, int], after: Mapping[Member, int]) -> None:
        live = set(after.values())
        heirs: dict[int, Counter[int]] = defaultdict(Counter)
        for member, cluster in before.items():
            if cluster not in live and member in after:
                heirs[cluster][after[member]] += 1
        self._heirs |= {old: to.most_common(1)[0][0] for old, to in heirs.items()}
        self._heirs |= dict.fromkeys(live - set(before.values()))


def _continuations(
    groups: list[list[Member]],
    before: Mapping[Member, int],
    history: Mapping[Member, Mapping[int, bool]],
    decided: Collection[Member],
) -> list[tuple[int, int]]:
    """Rank pairs of group and old cluster: those that hold it whole, then by shared history.

    A label passes only to a group with one of its founders, or with most of its rows.
    """
    sizes = Counter(cluster for member, cluster in before.items() if member not in decided)
    ever = Counter(cluster for clusters in history.values() for cluster in clusters)
    ranked = []
    for index, group in enumerate(groups):
        held = Counter(before.get(member) for member in group)
        pasts = [history[member] for member in group if history.get(member)]
        founded = {cluster for past in pasts for cluster, founder in past.items() if founder}
        for cluster, count in Counter(cluster for past in pasts for cluster in past).items():
            most = 2 * held[cluster] > sizes[cluster] or 2 * count > ever[cluster]
            if most or cluster in founded:
                whole = 0 < sizes[cluster] <= held[cluster]
                likeness = count / (len(pasts) + ever[cluster] - count)
                ranked.append((not whole, -likeness, cluster, index))
    return [(index, cluster) for *_, cluster, index in sorted(ranked)]


def joined_clusters(db: Connection) -> dict[int, list[int]]:
    """Return, for each cluster that people joined, all those of its person. The first was kept."""
    persons: dict[int, list[int]] = {}
    for source, target in db.execute(
        "SELECT source, target FROM joins CROSS JOIN actions ON key = action"
        " WHERE undone_at IS NULL ORDER BY action"
    ):
        person = [*dict.fromkeys(persons.get(target, [target]) + persons.get(source, [source]))]
        persons.update(dict.fromkeys(person, person))
    return persons


def names_joined_to(db: Connection, clusters: Iterable[int]) -> set[str]:
    joined = joined_clusters(db)
    others = {other for cluster in clusters for other in joined.get(cluster, ())}
    query = "SELECT name_key FROM clusters WHERE key = ?"
    return {db.execute(query, (other,)).fetchone()[0] for other in others}
