"""From what an engine resolved to the rows that users get, whichever engine it was."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from mingshi.engine import Profile
from mingshi.facts.columns import bookkeeping, without_bookkeeping
from mingshi.kb import KnowledgeBase
from mingshi.records import OTHER, OUT, SUREST_GUESS, Decision, Entry, Link


def finished(
    resolved: Iterable[Link],
    name: str,
    by_document: Mapping[str, Profile[Any]],
    entries: Sequence[Entry],
    decisions: Sequence[Decision],
    kb: KnowledgeBase,
) -> list[Link]:
    """Apply the decisions, number the Out clusters, and add what the KB says of each entry."""
    by_id = {entry.id: entry for entry in entries}
    rulings = {(decision.doc, decision.bearer): decision for decision in decisions}
    labels: dict[str, str] = {}
    # A list that was made from a store has ids such as 沈岚/Out_01.
    numbered = (f"{OUT}_{number:02d}" for number in count(1))
    unused = (label for label in numbered if f"{name}/{label}" not in by_id)
    links = []
    for link in resolved:
        link = _short_of_certain(by_document[link.doc], link)
        if ruling := rulings.get((link.doc, link.bearer)):
            link = _ruled(by_document[link.doc], link, ruling)
        if link.kind == "entity":
            said = _of_entry(kb, by_id.get(link.label) or Entry(link.label, name))
        elif link.kind == "out":
            label = labels.get(link.label) or labels.setdefault(link.label, next(unused))
            said = {"label": label, "entity": f"{name}/{label}"}
            if link.review and (entry := by_id.get(_nearest(link))):
                nearest = f"{entry.id}: {without_bookkeeping(entry).description}"
                said["entry_columns"] = {"nearest": nearest, **bookkeeping(entry)}
        else:
            said = {"label": OTHER, "description": ""}
        links.append(replace(link, name=name, **said))
    return links


def _of_entry(kb: KnowledgeBase, entry: Entry) -> dict[str, Any]:
    return {
        "entity": kb.entity(entry),
        "description": without_bookkeeping(entry).description,
        "entry_columns": bookkeeping(entry),
    }


def _short_of_certain(profile: Profile[Any], link: Link) -> Link:
    """Unaided, the only certainty is that a document lacks the name."""
    surest = max((link.probability, *(each.probability for each in link.candidates)))
    if surest <= SUREST_GUESS or not profile.context:
        return link
    candidates = tuple(
        each._replace(probability=min(each.probability, SUREST_GUESS)) for each in link.candidates
    )
    return replace(link, probability=min(link.probability, SUREST_GUESS), candidates=candidates)


def _nearest(link: Link) -> str:
    return next((each.label for each in link.candidates if each.label not in (OUT, OTHER)), "")


def _ruled(profile: Profile[Any], link: Link, ruling: Decision) -> Link:
    agrees = link.kind == ruling.kind and (link.kind == "other" or link.label == ruling.label)
    if agrees:
        return replace(link, probability=1.0, review=False)
    profile = replace(profile, mentions=link.mentions or profile.mentions, context=link.context)
    # The facts are those of the nearest entry, and say nothing of another that a person chose.
    facts = link.facts if ruling.kind == "out" or ruling.label == _nearest(link) else ()
    return profile.link(
        ruling.kind, ruling.label, 1.0, bearer=link.bearer, candidates=link.candidates, facts=facts
    )
