"""The answers that the review page offers for one row."""

from typing import NamedTuple

from mingshi.records import OTHER, OUT
from mingshi.store.views import Case, View

_KEYED_ENTRIES = 4
_KEYED_CLUSTERS = 2
_LISTED_CLUSTERS = 30


class Choice(NamedTuple):
    """`key` is the key to press, if any. `current` marks the row's present label."""

    kind: str
    label: str
    description: str = ""
    probability: float | None = None
    current: bool = False
    key: str = ""


def choices(view: View, case: Case) -> list[Choice]:
    """Return entries from the likeliest, clusters, a new person and no name. The first get keys."""
    link = case.link
    chances = dict(link.candidates)
    entries = [
        Choice("entity", entry.id, entry.description, chances.get(entry.id, 0))
        for entry in view.kb.candidates(link.name)
    ]
    entries.sort(key=lambda choice: -chances.get(choice.label, 0))

    groups = [group for group in view.groups(link.name) if group.kind == "out"]
    own = [group for group in groups if link.kind == "out" and group.label == link.label]
    alone = bool(own) and own[0].size <= 1 + case.reprints
    others = [group for group in groups if group not in own]
    clusters = []
    for group in ([] if alone else own) + others[:_LISTED_CLUSTERS]:
        surest = view.members(link.name, group, 1)[0]
        chance = link.probability if group in own else None
        clusters.append(Choice("out", group.label, surest.description or surest.context, chance))

    keyed = entries[:_KEYED_ENTRIES] + clusters[:_KEYED_CLUSTERS]
    offered = [
        *(choice._replace(key=str(number)) for number, choice in enumerate(keyed, 1)),
        Choice("out", "", "", None if own and not alone else chances.get(OUT), key="N"),
        Choice("other", OTHER, "", chances.get(OTHER), key="X"),
        *entries[_KEYED_ENTRIES:],
        *clusters[_KEYED_CLUSTERS:],
    ]
    present = (link.kind, "" if alone else link.label)
    return [each._replace(current=(each.kind, each.label) == present) for each in offered]
