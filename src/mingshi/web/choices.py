"""The answers that the review page offers for one row."""

from typing import NamedTuple

from mingshi.records import OTHER, OUT
from mingshi.store.views import Case, View

_KEYED_ENTRIES = 4
_KEYED_CLUSTERS = 2
_LISTED_CLUSTERS = 30


class Choice(NamedTuple):
    """`key` is the key to press, if any. `current` marks the row's present label.

    That label is `outranked` if another choice has a higher figure.
    """

    kind: str
    label: str
    description: str = ""
    probability: float | None = None
    current: bool = False
    key: str = ""
    outranked: bool = False


def choices(view: View, case: Case) -> list[Choice]:
    """Return entries from the likeliest, clusters, a new person and no name. The first get keys."""
    link = case.link
    chances = dict(link.candidates)
    entries = [
        Choice("entity", entry.id, entry.description, chances.get(entry.id, 0))
        for entry in view.kb.candidates(link.name)
    ]
    entries.sort(key=lambda choice: -chances.get(choice.label, 0))

    listed = view.groups(link.name, _LISTED_CLUSTERS, len(entries))
    groups = [group for group in listed if group.kind == "out" and group.label != link.label]
    own = view.group(link.name, "out", link.label) if link.kind == "out" else None
    alone = own is not None and own.size <= 1 + case.reprints
    clusters = [Choice("out", group.label, view.description(group)) for group in groups]
    if own and not alone:
        clusters.insert(0, Choice("out", own.label, view.description(own), chances.get(OUT)))

    keyed = entries[:_KEYED_ENTRIES] + clusters[:_KEYED_CLUSTERS]
    offered = [
        *(choice._replace(key=str(number)) for number, choice in enumerate(keyed, 1)),
        Choice("out", "", "", None if own and not alone else chances.get(OUT), key="N"),
        Choice("other", OTHER, "", chances.get(OTHER), key="X"),
        *entries[_KEYED_ENTRIES:],
        *clusters[_KEYED_CLUSTERS:],
    ]
    present = (link.kind, "" if alone else link.label)
    highest = max(each.probability or 0 for each in offered)
    return [
        each._replace(current=True, outranked=(each.probability or 0) < highest)
        if (each.kind, each.label) == present
        else each
        for each in offered
    ]
