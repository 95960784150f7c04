"""Notice that a document may be about several bearers of one name, and read it once for each."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mingshi.default.features.role import other_name_part
from mingshi.facts.careers import Career, match_careers
from mingshi.facts.compare import compare, rules_out
from mingshi.facts.record import Record
from mingshi.names.guesses import is_sounded
from mingshi.networks.mlp import Floats
from mingshi.recognize.decode import Marked
from mingshi.recognize.scheme import Use
from mingshi.records import Span
from mingshi.text.readable import Text

# Each reading is a copy of the text.
_MOST_CHARACTERS_COPIED = 20_000_000
_SURE_TYPE, _ROLES_SHARE, _OTHER_EMPLOYER_BELOW = 0.8, 0.3, -2.0
_CUTS = (re.compile(r"(?s:.*)[。!?;\n]"), re.compile(r"(?s:.*)[,、 和与及]"))


class Mention(NamedTuple):
    """`use` holds the probability of each `Use`, and `key` is that of the spelling."""

    span: Span
    use: Floats
    key: str
    record: Record


class Side(NamedTuple):
    """One bearer's mentions, and the document with the others' passages blanked."""

    mentions: list[Mention]
    text: Text
    nearby: list[Marked]


class _Signs(NamedTuple):
    type: int | None
    rest_of_name: str
    record: Record

    def clash(self, other: "_Signs") -> bool:
        if None not in (self.type, other.type) and self.type != other.type:
            return True
        if self.rest_of_name and other.rest_of_name:
            return self.rest_of_name != other.rest_of_name
        return rules_out(compare(self.record, other.record)) or _posts_clash(
            self.record, other.record
        )

    def likeness(self, other: "_Signs") -> int:
        agreeing = sum(match.level != "conflicts" for match in compare(self.record, other.record))
        return agreeing + len(_role(self.record) & _role(other.record))


def rival_readings(text: Text, mentions: Sequence[Mention], nearby: list[Marked]) -> list[Side]:
    """Return the readings, those with more mentions first, or none if no two mentions clash."""
    if len(mentions) < 2:
        return []
    owners = _owners([_signs(text.folded, mention) for mention in mentions])
    count = max(owners) + 1
    if count == 1 or count * len(text.codes) > _MOST_CHARACTERS_COPIED:
        return []
    cuts = [0, *(_cut(text.folded, a.span[1], b.span[0]) for a, b in pairwise(mentions))]
    passages = list(zip(cuts, [*cuts[1:], len(text.codes)], owners, strict=True))
    sides = []
    for side in range(count):
        blanked = text.without((start, end) for start, end, owner in passages if owner != side)
        own = [mention for mention, owner in zip(mentions, owners, strict=True) if owner == side]
        kept = [entity for entity in nearby if blanked.folded[entity.start] != " "]
        sides.append(Side(own, blanked, kept))
    return sorted(sides, key=lambda side: -len(side.mentions))


def _owners(signs: Sequence[_Signs]) -> list[int]:
    """Number each mention's bearer. One that says nothing goes on about whoever came before it."""
    bearers: list[list[_Signs]] = []
    owners: list[int] = []
    for sign in signs:
        fitting = [at for at, known in enumerate(bearers) if not any(map(sign.clash, known))]
        if not fitting:
            fitting = [len(bearers)]
            bearers.append([])
        owner = fitting[0]
        if len(fitting) > 1:
            owner = max(
                fitting, key=lambda at: (max(map(sign.likeness, bearers[at])), at == owners[-1])
            )
        if (
            not bearers[owner]
            or sign.record.posts
            or sign.record.claims
            or sign not in bearers[owner]
        ):
            bearers[owner] = [*bearers[owner][:7], sign]
        owners.append(owner)
    return owners


def _signs(text: str, mention: Mention) -> _Signs:
    given = other_name_part(text, mention.span)
    # 王伟 and 王薇 are both a listed Wang Wei, but never each other.
    rest = text[slice(*mention.span)] if is_sounded(mention.key) else given[1] if given else ""
    is_sure = mention.use[: Use.PIECE].max() > _SURE_TYPE
    return _Signs(int(mention.use.argmax()) if is_sure else None, rest, mention.record)


def _posts_clash(first: Record, second: Record) -> bool:
    if not first.posts or not second.posts:
        return False
    if match := match_careers([Career(first.posts, "")], [Career(second.posts, "")]).get((0, 0)):
        return match.logit < _OTHER_EMPLOYER_BELOW
    own, theirs = _role(first), _role(second)
    return len(own & theirs) < _ROLES_SHARE * min(len(own), len(theirs))


def _role(record: Record) -> set[str]:
    role = "".join("".join(post.units) + post.title for post in record.posts)
    return {role[at : at + 2] for at in range(len(role) - 1)}


def _cut(text: str, after: int, before: int) -> int:
    """Return where the passage of the later of two mentions begins."""
    for pattern in _CUTS:
        if found := pattern.match(text, after, before):
            return found.end()
    return after
