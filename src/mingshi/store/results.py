"""Keep what the engine said of a name, and mark the rows that people's actions drew along."""

from collections import defaultdict
from collections.abc import Mapping
from sqlite3 import Connection

from mingshi.store.outbox import note_unreported
from mingshi.store.pinning import pin
from mingshi.store.resolution import Resolution
from mingshi.store.rows import Rows, Stored, by_member
from mingshi.store.rulings import MOVED, Member, find_rulings
from mingshi.store.state import State

# Whom a row is about: a person, or else a cluster.
_Somebody = tuple[int | None, int | None]


def save(db: Connection, state: State, resolution: Resolution, in_run: bool = False) -> None:
    """Write a stale name's rows, once all of them are worked out.

    People may have decided since the engine was asked. Then that holds, and the name stays stale.
    Changes that no person's action explains are left for a run to report.
    """
    key, links, stories, rulings, doubts, seen = resolution
    old = by_member(db.execute("SELECT * FROM links WHERE name_key = ?", (key,)))
    latest = find_rulings(db, state, key)
    rows = Rows(db, state, key, min((link.name for link in links.values()), default=key))
    groups = defaultdict(list)
    for member, link in links.items():
        if link.kind == "out":
            groups[link.label].append(member)
    clusters = rows.clusters.assign(
        list(groups.values()),
        {member: row.cluster for member, row in old.items() if row.cluster},
        rulings,
        {ruling.cluster for member, ruling in latest.items() if ruling.key != seen.get(member)},
    )
    undecided: dict[Member, _Somebody] = {
        member: (rows.persons[link.label] if link.kind == "entity" else None, clusters.get(member))
        for member, link in links.items()
        if member not in rulings and link.kind != "other"
    }
    moves = _new_moves(db, key, old, undecided, rows)
    moved = _still_moved(db, key, moves, undecided, stories)
    for member in sorted(links):
        story = stories[member[0]]
        cause = moved.get((story, member[1])) if member in undecided else None
        doubt = doubts.get(member) or ((MOVED, cause) if cause else None)
        rows.add(member, story, links[member], clusters.get(member), rulings.get(member), doubt)

    changed = rows.save(old)
    (since,) = db.execute("SELECT since FROM stale WHERE name_key = ?", (key,)).fetchone()
    if in_run or since is None:
        note_unreported(db, ((key, *member) for member in changed))
    db.executemany("INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?)", ((key, *m) for m in moves))
    now = {member: ruling.key for member, ruling in latest.items()}
    if overtaken := {stories[doc] for (doc, _), _ in now.items() ^ seen.items()}:
        pin(db, state, key, overtaken)
    else:
        db.execute("DELETE FROM stale WHERE name_key = ?", (key,))


def _new_moves(
    db: Connection,
    key: str,
    old: Mapping[Member, Stored],
    undecided: Mapping[Member, _Somebody],
    rows: Rows,
) -> list[tuple[int, int, int]]:
    """Return the rows, with the action, that follow it from someone else.

    The decided row's own cluster is expected to follow, unless it was parted from them. But no
    listed person loses a hit unseen.
    """
    actions: dict[_Somebody, int] = {}
    named = defaultdict(set)
    for action, person, cluster, was in db.execute(
        "SELECT DISTINCT action, person, cluster, iif(parted_from, NULL, was) FROM stale"
        " CROSS JOIN decisions ON action >= since CROSS JOIN actions ON actions.key = action"
        " WHERE stale.name_key = ?1 AND decisions.name_key = ?1 AND undone_at IS NULL",
        (key,),
    ):
        actions[person, cluster] = action
        named[person, cluster].add(was)
    return [
        (*member, actions[now])
        for member, now in undecided.items()
        if now in actions
        and (row := old.get(member))
        and row.kind != "other"
        and (row.kind == "entity" or row.label not in named[now])
        and (rows.persons.get(row.label) if row.kind == "entity" else None, row.cluster) != now
    ]


def _still_moved(
    db: Connection,
    key: str,
    moves: list[tuple[int, int, int]],
    undecided: Mapping[Member, _Somebody],
    stories: Mapping[int, int],
) -> dict[tuple[int, int], int]:
    """Return, by story and bearer, the action that holds each moved row where it is."""
    moved = {(stories[doc], bearer): action for doc, bearer, action in moves}
    for doc, bearer, action, person, cluster in db.execute(
        "SELECT DISTINCT moves.doc, moves.bearer, action, person, cluster FROM moves"
        " CROSS JOIN actions ON actions.key = moves.action CROSS JOIN decisions USING (action)"
        " WHERE moves.name_key = ? AND undone_at IS NULL",
        (key,),
    ):
        if undecided.get((doc, bearer)) == (person, cluster):
            moved[stories[doc], bearer] = action
    return moved
