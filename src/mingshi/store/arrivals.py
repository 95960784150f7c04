"""Add a few documents to a large name, at a cost that does not grow with the name."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from sqlite3 import Connection

from mingshi.records import Link
from mingshi.store.codec import load_link
from mingshi.store.outbox import note_unreported
from mingshi.store.resolution import Resolution, resolve
from mingshi.store.rows import Rows, Stored, by_member
from mingshi.store.rulings import Member
from mingshi.store.state import State
from mingshi.text.fold import fold
from mingshi.text.likeness import Wording, likeness, wording

LARGE = 500
_FEW = 0.2
_RECENT, _LIKEST, _ROWS_OF_A_LABEL, _LABELS_COMPARED = 80, 120, 3, 2000
_AMONG = "IN (SELECT value FROM json_each(?))"


def add_arrivals(db: Connection, state: State, key: str, fresh: Collection[int]) -> bool:
    """Judge a name's `fresh` documents among a sample of its older ones, whose rows all stay.

    Return False, having written nothing, where the whole name must be resolved.
    """
    stored = db.execute("SELECT name, entity + out + other FROM names WHERE name_key = ?", (key,))
    name, size = stored.fetchone() or ("", 0)
    if size <= LARGE:
        return False
    values = key, json.dumps(list(fresh))
    query = f"SELECT doc, story, data FROM profiles WHERE name_key = ? AND doc {_AMONG}"
    arrivals = db.execute(query, values).fetchall()
    revised = db.execute(f"SELECT 1 FROM links WHERE name_key = ? AND doc {_AMONG}", values)
    if revised.fetchone() or len(arrivals) > _FEW * size:
        return False
    contexts = [wording(fold(json.loads(row["data"])[2])) for row in arrivals]
    stories = {row["story"] for row in arrivals} | _company(db, key, contexts)
    resolution = resolve(db, state, key, stories)
    query = f"SELECT * FROM links WHERE name_key = ? AND story {_AMONG}"
    old = by_member(db.execute(query, (key, json.dumps(list(stories)))))
    new = sorted(member for member in resolution.links if member[0] in fresh)
    printed = {(row.story, row.bearer): row for row in old.values()}
    twins = {m: printed[s] for m in new if (s := (resolution.stories[m[0]], m[1])) in printed}
    if any(twin.kind != resolution.links[m].kind or twin.doubt for m, twin in twins.items()):
        return False

    rows = Rows(
        db, state, key, name, {(row.story, row.bearer) for row in old.values() if row.asked}
    )
    clusters = _continued(resolution, old)
    for member in new:
        link, cluster = resolution.links[member], None
        if twin := twins.get(member):
            link, cluster = _as_its_twin(link, twin), twin.cluster
        elif link.kind == "out":
            cluster = clusters[link.label] = clusters.get(link.label) or rows.clusters.new()
        if cluster:
            rows.clusters.put(member, cluster)
        story, ruling = resolution.stories[member[0]], resolution.rulings.get(member)
        rows.add(member, story, link, cluster, ruling, resolution.doubts.get(member))
    note_unreported(db, ((key, *member) for member in rows.save({})))
    db.execute("DELETE FROM stale WHERE name_key = ?", (key,))
    return True


def _company(db: Connection, key: str, contexts: list[Wording]) -> set[int]:
    """Return stories that are recent, decided, or of the labels likest to the arrivals."""
    latest = "SELECT story FROM links WHERE name_key = ? {} ORDER BY doc DESC LIMIT ?"
    stories = {
        story
        for only in ("", "AND decision")
        for (story,) in db.execute(latest.format(only), (key, _RECENT))
    }
    labels = db.execute(
        "SELECT kind, label, max(doc), data FROM links WHERE name_key = ? AND kind != 'other'"
        " GROUP BY kind, label ORDER BY count(*) DESC, max(doc) DESC LIMIT ?",
        (key, _LABELS_COMPARED),
    ).fetchall()

    def nearness(data: bytes) -> float:
        link = load_link(data)
        words = wording(fold(f"{link.context} {link.description}"))
        return max((likeness(words, each) for each in contexts), default=0)

    likest = sorted(labels, key=lambda row: -nearness(row["data"])) if labels[_LIKEST:] else labels
    for rank, (kind, label, *_) in enumerate(likest[: max(_LIKEST, 3 * len(contexts))]):
        values = key, kind, label, _ROWS_OF_A_LABEL if rank < _LIKEST / _ROWS_OF_A_LABEL else 1
        query = latest.format("AND kind = ? AND label = ?")
        stories.update(story for (story,) in db.execute(query, values))
    return stories


def _continued(resolution: Resolution, old: dict[Member, Stored]) -> dict[str, int]:
    """Return, by the engine's label, the stored cluster that most of its older rows are in."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for member, link in resolution.links.items():
        if link.kind == "out" and member in old and (cluster := old[member].cluster):
            votes[link.label][cluster] += 1
    return {label: clusters.most_common(1)[0][0] for label, clusters in votes.items()}


def _as_its_twin(link: Link, twin: Stored) -> Link:
    """A reprint has the answer of the story's earlier printing."""
    said = load_link(twin.data)
    fields = ("label", "probability", "review", "candidates", "description")
    return replace(link, **{field: getattr(said, field) for field in fields})
