"""Lasting `Out_n` labels for clusters that every run works out afresh."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from sqlite3 import Connection

from mingshi.records import OUT
from mingshi.store.database import now
from mingshi.text.fold import name_key

# A document's key and a bearer: one row of a name.
Member = tuple[int, int]


def new_cluster(db: Connection, name: str) -> int:
    key = name_key(name)
    (count,) = db.execute("SELECT count(*) FROM clusters WHERE name_key = ?", (key,)).fetchone()
    (cluster,) = db.execute(
        "INSERT INTO clusters (name_key, name, label) VALUES (?, ?, ?) RETURNING key",
        (key, name, f"{OUT}_{count + 1:02d}"),
    ).fetchone()
    return int(cluster)


def cluster_labels(db: Connection, key: str) -> dict[int, str]:
    return dict(db.execute("SELECT key, label FROM clusters WHERE name_key = ?", (key,)))


def assign_clusters(
    db: Connection, name: str, groups: list[list[Member]], decided: Mapping[Member, int]
) -> dict[Member, int]:
    """Give each group the cluster that people chose, or that it continues, or else a new one."""
    key = name_key(name)
    own = cluster_labels(db, key)
    rows = db.execute("SELECT doc, bearer, cluster FROM links WHERE name_key = ?", (key,))
    before = {(doc, bearer): cluster for doc, bearer, cluster in rows if cluster}
    history = defaultdict(list)
    for doc, bearer, cluster in db.execute(
        "SELECT doc, bearer, cluster FROM memberships WHERE name_key = ?", (key,)
    ):
        history[doc, bearer].append(cluster)

    chosen = {
        index: decided[member]
        for index, group in enumerate(groups)
        for member in group
        if decided.get(member) in own
    }
    taken = set(chosen.values())
    for index, cluster in _continuations(groups, before, history):
        if index not in chosen and cluster not in taken:
            chosen[index] = cluster
            taken.add(cluster)
    after = {}
    for index, group in enumerate(groups):
        after.update(dict.fromkeys(group, chosen.get(index) or new_cluster(db, name)))

    db.executemany(
        "INSERT INTO memberships VALUES (?, ?, ?, ?)",
        ((key, *member, each) for member, each in after.items() if each not in history[member]),
    )
    _record_merges(db, before, after)
    return after


def _continuations(
    groups: list[list[Member]], before: Mapping[Member, int], history: Mapping[Member, list[int]]
) -> list[tuple[int, int]]:
    """Rank pairs of group and old cluster: those that hold it whole, then by shared history."""
    sizes = Counter(before.values())
    ever = Counter(cluster for clusters in history.values() for cluster in clusters)
    ranked = []
    for index, group in enumerate(groups):
        held = Counter(before.get(member) for member in group)
        shared = Counter(cluster for member in group for cluster in history.get(member, ()))
        known = sum(member in history for member in group)
        for cluster, count in shared.items():
            whole = 0 < held[cluster] == sizes[cluster]
            likeness = count / (known + ever[cluster] - count)
            ranked.append((not whole, -likeness, cluster, index))
    return [(index, cluster) for *_, cluster, index in sorted(ranked)]


def _record_merges(
    db: Connection, before: Mapping[Member, int], after: Mapping[Member, int]
) -> None:
    live = set(after.values())
    heirs: dict[int, Counter[int]] = defaultdict(Counter)
    for member, cluster in before.items():
        if cluster not in live and member in after:
            heirs[cluster][after[member]] += 1
    update = "UPDATE clusters SET merged_into = ?, merged_at = ? WHERE key = ?"
    db.executemany(update, ((to.most_common(1)[0][0], now(), old) for old, to in heirs.items()))
    db.executemany(update, ((None, None, cluster) for cluster in live - set(before.values())))


def joined_clusters(db: Connection) -> dict[int, set[int]]:
    """Return, for each cluster that people joined, all the clusters of the same person."""
    persons: dict[int, set[int]] = {}
    for source, target in db.execute(
        "SELECT source, target FROM joins CROSS JOIN actions ON key = action"
        " WHERE undone_at IS NULL"
    ):
        person = persons.get(source, {source}) | persons.get(target, {target})
        persons.update(dict.fromkeys(person, person))
    return persons


def other_names(db: Connection, key: str) -> dict[int, list[tuple[str, str]]]:
    """Return the names and labels that each of a name's clusters was joined to elsewhere."""
    own = cluster_labels(db, key)
    query = "SELECT name, label FROM clusters WHERE key = ? AND merged_into IS NULL"
    return {
        cluster: sorted(
            (name, label)
            for other in person
            if other not in own
            for name, label in db.execute(query, (other,))
        )
        for cluster, person in joined_clusters(db).items()
        if cluster in own
    }
