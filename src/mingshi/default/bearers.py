"""Notice that a document may be about two bearers of one name, and read it once for each."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mingshi.default import roles
from mingshi.default.clues import Floats
from mingshi.recognize.decode import Marked
from mingshi.recognize.scheme import Use
from mingshi.records import Span
from mingshi.text.fold import Codes

_MENTIONS_COMPARED, _LONGEST_TEXT = 12, 100_000
_SURE_TYPE, _ROLES_SHARE = 0.8, 0.3
_CUTS = (re.compile(r"(?s:.*)[。!?;\n]"), re.compile(r"(?s:.*)[,、 和与及]"))


class Side(NamedTuple):
    """One bearer's mentions, and the document with the other's passages blanked."""

    indexes: list[int]
    codes: Codes
    nearby: list[Marked]


class _Signs(NamedTuple):
    type: int | None
    rest_of_name: str
    role: set[str]

    def clash(self, other: "_Signs") -> bool:
        if None not in (self.type, other.type) and self.type != other.type:
            return True
        if self.rest_of_name and other.rest_of_name:
            return self.rest_of_name != other.rest_of_name
        # Two roles may well share a city, and still be two people's.
        shorter = min(len(self.role), len(other.role))
        return len(self.role & other.role) < _ROLES_SHARE * shorter


def rival_readings(
    text: str, codes: Codes, mentions: Sequence[Span], uses: Floats, nearby: list[Marked]
) -> list[Side]:
    """Return two readings, the one with more mentions first, or none if no two mentions clash."""
    if len(mentions) < 2 or len(text) > _LONGEST_TEXT:
        return []
    compared = zip(mentions[:_MENTIONS_COMPARED], uses, strict=False)
    signs = [_signs(text, mention, use, nearby) for mention, use in compared]
    clashes = ((a, b) for at, b in enumerate(signs) for a in signs[:at] if a.clash(b))
    if not (anchors := next(clashes, None)):
        return []

    # A mention that says nothing of itself goes on about whoever came before it.
    sides = [0]
    for at in range(len(mentions)):
        fits = [side for side in (0, 1) if at >= len(signs) or not signs[at].clash(anchors[side])]
        sides.append(fits[0] if len(fits) == 1 else sides[-1])
    del sides[0]
    cuts = [0, *(_cut(text, a[1], b[0]) for a, b in pairwise(mentions))]
    passages = list(zip(cuts, [*cuts[1:], len(text)], sides, strict=True))
    rivals = []
    for side in (0, 1):
        blanked = codes.copy()
        for start, end, owner in passages:
            if owner != side:
                blanked[start:end] = ord(" ")
        indexes = [at for at, owner in enumerate(sides) if owner == side]
        rivals.append(Side(indexes, blanked, [e for e in nearby if blanked[e.start] != ord(" ")]))
    return sorted(rivals, key=lambda rival: -len(rival.indexes))


def _signs(text: str, mention: Span, use: Floats, nearby: list[Marked]) -> _Signs:
    parts = roles.role_parts(text, mention, nearby)
    role = text[slice(*roles.extent(parts, mention))] if parts else ""
    is_person = use.argmax() == Use.PERSON
    has_title = is_person and any(part.type == "TITLE" for part in parts)
    given = roles.other_name_part(text, mention)
    return _Signs(
        int(use.argmax()) if use[: Use.PIECE].max() > _SURE_TYPE else None,
        given[1] if given else "",
        {role[at : at + 2] for at in range(len(role) - 1)} if has_title else set(),
    )


def _cut(text: str, after: int, before: int) -> int:
    """Return where the passage of the later of two mentions begins."""
    for pattern in _CUTS:
        if found := pattern.match(text, after, before):
            return found.end()
    return after
