"""Find the words that say who a mention is, as 南开大学校长 does before a name."""

import re
from collections.abc import Sequence

from mingshi.recognize.decode import Marked
from mingshi.records import Span

_LONGEST_GAP, _LONGEST_ROLE = 5, 44
_BREAK = re.compile(r"[,。;:!?\n()“”]")
_INTRODUCES = re.compile(r"|[(,:]|,?(?:是|系|现任|担任|曾任|来自|作为)(?:一名|一位)?")
_GIVEN_NAME = re.compile(r"(\w\w)[·-]$")


def given_name(text: str, mention: Span) -> re.Match[str] | None:
    """Match the end of the given name before a foreign surname."""
    return _GIVEN_NAME.search(text, max(mention[0] - 3, 0), mention[0])


def role_parts(text: str, mention: Span, nearby: Sequence[Marked]) -> list[Marked]:
    """Return the titles, organisations and places that chain to the mention, in order."""
    start, end = mention
    for entity in nearby:
        if entity.type == "PER" and entity.start < start < entity.end:
            start = entity.start
    before: list[Marked] = []
    edge = start
    for entity in reversed(nearby):
        if entity.end > start or entity.type == "WORK":
            continue
        gap = text[entity.end : edge]
        in_a_list = not before and "、" in gap
        if (
            entity.type == "PER"
            or in_a_list
            or not _joins(gap)
            or start - entity.start > _LONGEST_ROLE
        ):
            break
        before.append(entity)
        edge = min(edge, entity.start)

    after: list[Marked] = []
    edge = end
    for entity in nearby:
        if entity.start < end:
            continue
        gap = text[edge : entity.start]
        joins = _joins(gap) if after else _INTRODUCES.fullmatch(gap)
        if entity.type == "PER" and after and not gap:
            after = []  # Those titles introduce the next person.
        if entity.type == "PER" or not joins or entity.end - end > _LONGEST_ROLE:
            break
        after.append(entity)
        edge = max(edge, entity.end)
    has_title = any(entity.type == "TITLE" for entity in after)
    return before[::-1] + (after if has_title or text[end : end + 1] == "(" else [])


def extent(parts: Sequence[Marked], mention: Span) -> Span:
    """Return the span of the role before the mention, or else of the one after it."""
    before = [part for part in parts if part.end <= mention[0]]
    chosen = before or parts
    return chosen[0].start, max(part.end for part in chosen)


def _joins(gap: str) -> bool:
    return len(gap) <= _LONGEST_GAP and not _BREAK.search(gap)
