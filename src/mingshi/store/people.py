"""A store's rows as people: their profiles, and the clusters of several names that are one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from sqlite3 import Connection

from mingshi.people.appearance import Appearance, said_of
from mingshi.people.identity import join_names
from mingshi.people.partition import Partition
from mingshi.records import Document
from mingshi.store.clusters import Clusters, joined_clusters
from mingshi.store.codec import dump, dump_record, load_document, load_link
from mingshi.store.outbox import note_unreported
from mingshi.store.resolution import load_profile
from mingshi.store.state import State

_ROWS = (
    "SELECT id, links.data AS link, cluster, profiles.data, clues, links.doc FROM links"
    " JOIN profiles USING (doc, name_key) JOIN documents ON documents.key = links.doc"
)


def appearances(
    db: Connection, state: State, where: str = "", values: tuple[object, ...] = ()
) -> Iterator[tuple[Appearance, int | None]]:
    """Yield the rows that are about somebody, each with its cluster."""
    documents: dict[int, Document] = {}
    for row in db.execute(f"{_ROWS} {where or 'WHERE entity IS NOT NULL ORDER BY id'}", values):
        if row["doc"] not in documents:
            query = "SELECT id, data FROM documents WHERE key = ?"
            documents[row["doc"]] = load_document(*db.execute(query, (row["doc"],)).fetchone())
        link = load_link(row["link"])
        said = said_of(load_profile(state.linker, row), link)
        yield Appearance(link, *said, documents[row["doc"]]), row["cluster"]


def join_tied_names(db: Connection, state: State, keys: Iterable[str]) -> None:
    """Work out afresh which clusters are one person, among these names and all tied to them."""
    if not (tied := _tied(db, set(keys))):
        return
    among = "name_key IN (SELECT value FROM json_each(?))"
    names = (dump(sorted(tied)).decode("utf-8", "replace"),)
    db.execute(
        f"DELETE FROM found_joins WHERE cluster IN (SELECT key FROM clusters WHERE {among})", names
    )
    found = list(appearances(db, state, f"WHERE {among} AND entity IS NOT NULL ORDER BY id", names))
    clusters = Clusters(db, "")
    unjoined = [
        each._replace(link=replace(each.link, entity=clusters.entity(cluster))) if cluster else each
        for each, cluster in found
    ]
    partition = Partition(unjoined)
    join_names(partition)

    # A cluster goes where most of its rows went, unless a reviewer has joined it.
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for row, (_, cluster) in enumerate(found):
        if cluster:
            votes[cluster][partition.person_of[row]] += 1
    people: dict[int, list[int]] = defaultdict(list)
    reviewed = joined_clusters(db)
    for cluster in sorted(votes, key=lambda cluster: (cluster not in reviewed, cluster)):
        people[votes[cluster].most_common(1)[0][0]].append(cluster)
    for person, own in people.items():
        links = (unjoined[row].link for row in partition.members.get(person, ()))
        listed = next((link.entity for link in links if link.kind == "entity"), None)
        # The oldest cluster gives its name, so that the id lasts.
        shared = listed or clusters.entity(own[0])
        for cluster in own:
            entity = clusters.entity(cluster) if cluster in reviewed else shared
            if entity != clusters.entity(cluster):
                db.execute("INSERT INTO found_joins VALUES (?, ?)", (cluster, entity))
            _restamp(db, cluster, entity)


def _tied(db: Connection, keys: set[str]) -> set[str]:
    """Return the names that a chain of aliases and parts leads to, if the store has both ends."""
    query = (
        "SELECT name_key FROM (SELECT other AS name_key FROM ties WHERE name_key = ?1"
        " UNION SELECT name_key FROM ties WHERE other = ?1) JOIN names USING (name_key)"
    )
    tied: set[str] = set()
    while keys:
        key = keys.pop()
        if others := {other for (other,) in db.execute(query, (key,))}:
            tied.add(key)
            keys |= others - tied
    return tied


def _restamp(db: Connection, cluster: int, entity: str) -> None:
    for key, doc, bearer, data in db.execute(
        "SELECT name_key, doc, bearer, data FROM links WHERE cluster = ?1 AND entity != ?2"
        " AND name_key = (SELECT name_key FROM clusters WHERE key = ?1)",
        (cluster, entity),
    ).fetchall():
        db.execute(
            "UPDATE links SET entity = ?, data = ? WHERE name_key = ? AND doc = ? AND bearer = ?",
            (entity, dump_record(replace(load_link(data), entity=entity)), key, doc, bearer),
        )
        note_unreported(db, [(key, doc, bearer)])
