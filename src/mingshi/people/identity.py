"""Join the clusters of different names that are one person, and give each person one id."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

from mingshi.facts.credits import is_credit
from mingshi.facts.record import Post
from mingshi.facts.summary import portrait
from mingshi.names.bearers import expected_bearers
from mingshi.names.placeholders import is_placeholder
from mingshi.names.recurrence import is_rare
from mingshi.people.aliases import Alias, aliases_in
from mingshi.people.appearance import Appearance, wording_of
from mingshi.people.partition import Partition
from mingshi.people.short_forms import could_stand_alone, parts
from mingshi.records import OUT, Document, Span, content_id
from mingshi.text.fold import name_key
from mingshi.text.likeness import Wording, likeness
from mingshi.text.readable import Text

Casts = Mapping[str, list[int]]

# Each other person whom two documents share counts by how few documents have them.
_SHARED_CAST, _FEWEST_SHARED, _CAST_SHARE, _MOST_COMPARED = 6.0, 2, 0.15, 300
_ALIKE_FROM, _ALIKE_IF_A_NAME_FROM, _MARGIN, _MOST_OWNERS = 0.035, 0.12, 1.5, 20
_ID_DIGITS = 6
_BEARERS_OF_A_PEN_NAME = 1000
_ARTISTS = ("作家", "作者", "诗人", "画家", "歌手", "演员", "艺人", "法师", "道长")


class Statement(NamedTuple):
    """A document gives its `owner` row another name, which has the `row`."""

    alias: Alias
    owner: int
    row: int | None


def identified(appearances: Sequence[Appearance]) -> list[Appearance]:
    """Return the rows with one `entity` for each person. They come in order of document id."""
    partition = Partition(appearances)
    _join_by_company(partition)
    join_names(partition)
    named, lesser = list(appearances), lesser_names(partition)
    for rows in filter(None, partition.members.values()):
        own = [appearances[row] for row in sorted(rows)]
        listed = next((each.link for each in own if each.link.kind == "entity"), None)
        if listed:
            entity, description = listed.entity, listed.description
        else:
            name = usual_name(own, lesser)
            first = next(each.link for each in own if each.link.name == name)
            digest = content_id(first.doc, name_key(name), str(first.bearer))[:_ID_DIGITS]
            entity = f"{name}-{digest}"
            description = portrait([each.record for each in own], first.context)
        for row in rows:
            link = appearances[row].link
            if link.kind == "out":
                # The list does not have this name, so a person should see the hit.
                review = link.review or bool(listed)
                link = replace(link, entity=entity, description=description, review=review)
                named[row] = appearances[row]._replace(link=link)
    return _renumbered(named)


def join_names(partition: Partition) -> None:
    _join_aliases(partition, partition.casts)
    _join_parts(partition)


def ties(document: Document, names: Mapping[str, Sequence[Span]]) -> set[tuple[str, str]]:
    """Return the pairs of keys that `join_names` may join, for one document's names."""
    text, keyed = Text.of(document.body), {name_key(name): names[name] for name in names}
    found = {(name_key(name), part) for name in names for part in parts(name)}
    for alias in aliases_in(text.written, text.folded, keyed):
        found |= {(alias.owner, key) for key in (name_key(alias.name), alias.with_surname()) if key}
    return found


def lesser_names(partition: Partition) -> set[str]:
    """Return the keys of the courtesy names and nicknames by which somebody also goes."""
    lesser = set()
    for rows in partition.casts.values():
        if len({partition.person_of[row] for row in rows}) < len(rows):
            for alias in _aliases([partition.appearances[row] for row in rows]):
                if alias.kind != "name":
                    lesser |= {name_key(alias.name), alias.with_surname()}
    return lesser


def usual_name(appearances: Sequence[Appearance], lesser: Container[str]) -> str:
    """Return the name that most documents use, unless that is a part or a lesser name."""
    counts = Counter(each.link.name for each in appearances)
    if len(counts) == 1:
        return appearances[0].link.name
    partial = {part for name in counts for part in parts(name)}

    def rank(name: str) -> tuple[bool, bool, int, int, str]:
        key, own = name_key(name), [each.link for each in appearances if each.link.name == name]
        mentions = sum(len(link.mentions) for link in own)
        return key in lesser or key in partial, is_placeholder(key), -len(own), -mentions, name

    return min(counts, key=rank)


def _aliases(cast: Sequence[Appearance]) -> list[Alias]:
    names = {name_key(each.link.name): each.link.mentions for each in reversed(cast)}
    text = Text.of(cast[0].document.body)
    return aliases_in(text.written, text.folded, names)


def _join_by_company(partition: Partition) -> None:
    """Two documents on a common name mean one person if they share several other people."""
    keys, casts, total = partition.keys, partition.casts, len(partition.casts) + 100
    weights = {
        key: math.log(total / len(rows))
        for key, rows in partition.rows_of_name.items()
        if not is_placeholder(key)
    }
    for key in partition.rows_of_name:
        clusters = partition.clusters(key)
        if len(clusters) < 2:
            continue
        # A few of each cluster stand for it.
        rows = [row for own in clusters for row in own[:: -(-len(own) // 20)]][:_MOST_COMPARED]
        company = {
            row: {keys[at] for at in casts[partition.appearances[row].link.doc]} & weights.keys()
            for row in rows
        }
        for first, second in combinations(rows, 2):
            shared = company[first] & company[second]
            shared.discard(key)
            if (
                len(shared) < _FEWEST_SHARED
                or partition.person_of[first] == partition.person_of[second]
            ):
                continue
            # In two long lists, a few shared names may be chance.
            fewer = min(len(company[first]), len(company[second]))
            if (
                len(shared) >= _CAST_SHARE * fewer
                and sum(map(weights.__getitem__, shared)) >= _SHARED_CAST
            ):
                partition.unite(first, second)


def _statements(partition: Partition, casts: Casts) -> Iterator[Statement]:
    appearances = partition.appearances
    for rows in casts.values():
        for alias in _aliases([appearances[row] for row in rows]):
            owner = next(row for row in rows if partition.keys[row] == alias.owner)
            own = next((row for row in rows if alias.span in appearances[row].link.mentions), None)
            yield Statement(alias, owner, own)


def _join_aliases(partition: Partition, casts: Casts) -> None:
    stated: dict[str, list[Statement]] = defaultdict(list)
    for each in _statements(partition, casts):
        for key in filter(None, (each.alias.with_surname(), name_key(each.alias.name))):
            stated[key].append(each)
    for key in sorted(stated, key=lambda key: (-len(key), key)):
        statements = stated[key]
        for first, second in combinations(statements[:_MOST_OWNERS], 2):
            if _have_one_owner(first.alias, second.alias):
                partition.unite(first.owner, second.owner)
        is_contested = len({partition.person_of[each.owner] for each in statements}) > 1
        if is_contested and not (is_rare(key) and all(s.alias.kind == "name" for s in statements)):
            _share_out(partition, casts, key, statements)
            continue
        for alias, owner, row in statements:
            if row is not None and partition.keys[row] == key and not partition.unite(owner, row):
                partition.move([row], owner)
            is_known = alias.public and expected_bearers(key) <= _BEARERS_OF_A_PEN_NAME
            for cluster in partition.clusters(key) if is_known or alias.kind != "name" else ():
                posts = chain(*(partition.appearances[at].record.posts for at in cluster))
                if is_known:
                    is_plain = all(map(_suits_a_pen_name, posts))
                else:
                    is_plain = key == alias.with_surname() and not any(p.units for p in posts)
                if is_plain or any(_stands_with(partition, casts, at, owner) for at in cluster):
                    partition.move(cluster, owner)


def _suits_a_pen_name(post: Post) -> bool:
    return is_credit(post) or post.title.endswith(_ARTISTS)


def _have_one_owner(first: Alias, second: Alias) -> bool:
    """Nobody shares both a surname and a courtesy name, so 沈公 may be told to be 沈瑜."""
    if first.with_surname():
        return first.with_surname() == second.with_surname()
    return first.owner == second.owner and not is_placeholder(first.owner)


def _share_out(partition: Partition, casts: Casts, key: str, statements: list[Statement]) -> None:
    """Several people go by this name, so each document means the one of them whom it has."""
    said = {each.row: each.owner for each in statements}
    owners = list({partition.person_of[each.owner]: each.owner for each in statements}.values())
    for row in partition.rows_of_name.get(key, ()):
        present = [owner for owner in owners if _stands_with(partition, casts, row, owner)]
        if row in said or len(present) == 1:
            partition.move([row], said.get(row, present[0] if present else row))


def _stands_with(partition: Partition, casts: Casts, row: int, owner: int) -> bool:
    cast = casts[partition.appearances[row].link.doc]
    person = partition.person_of[owner]
    return any(partition.person_of[at] == person for at in cast if at != row)


def _join_parts(partition: Partition) -> None:
    """A surname or a given name joins the full name whose documents read most like its own."""
    full_names: dict[str, list[str]] = defaultdict(list)
    for key, rows in partition.rows_of_name.items():
        for part in parts(partition.appearances[rows[0]].link.name):
            if part in partition.rows_of_name:
                full_names[part].append(key)
    for part, keys in sorted(full_names.items()):
        clusters = [cluster for key in keys for cluster in partition.clusters(key)]
        clusters = sorted(clusters, key=len, reverse=True)[:_MOST_OWNERS]
        owners = {own[0]: wording_of([partition.appearances[at] for at in own]) for own in clusters}
        bar = _ALIKE_IF_A_NAME_FROM if could_stand_alone(part) else _ALIKE_FROM
        for cluster in partition.clusters(part):
            if len(partition.rows_with(cluster[0])) == len(cluster):
                _give_away(partition, cluster, owners, bar)


def _give_away(
    partition: Partition, cluster: list[int], owners: Mapping[int, Wording], bar: float
) -> None:
    chosen: dict[int | None, list[int]] = defaultdict(list)
    for row in cluster:
        own = wording_of([partition.appearances[row]])
        scores = sorted(((likeness(own, each), at) for at, each in owners.items()), reverse=True)
        best, owner = scores[0]
        rivals = (s for s, at in scores if partition.keys[at] != partition.keys[owner])
        chosen[owner if best >= max(bar, _MARGIN * next(rivals, 0)) else None].append(row)
    undecided = chosen.pop(None, [])
    decided = len(cluster) - len(undecided)
    for heir, rows in chosen.items():
        # The rest of the cluster goes where nearly all of it that could tell has gone.
        follows = len(rows) >= max(0.8 * decided, 0.3 * len(cluster))
        if heir is not None:
            partition.move(rows + undecided * follows, heir)


def _renumbered(appearances: list[Appearance]) -> list[Appearance]:
    """A name's `Out_n` follows its people, since joining may have merged or split its clusters."""
    numbers: dict[str, dict[str | None, int]] = defaultdict(dict)
    for row, each in enumerate(appearances):
        if (link := each.link).kind == "out":
            own = numbers[link.name]
            label = f"{OUT}_{own.setdefault(link.entity, len(own) + 1):02d}"
            if label != link.label:
                appearances[row] = each._replace(link=replace(link, label=label))
    return appearances
