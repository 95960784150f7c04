"""What is plain about a name's bearers without comparing topics, so that the engine is spared."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from mingshi.facts.compare import compare, rules_out
from mingshi.facts.credits import is_credit
from mingshi.facts.record import ALIVE, Post, Record
from mingshi.facts.summary import is_held_by_many, lifetime
from mingshi.names.placeholders import is_placeholder
from mingshi.names.recurrence import is_rare
from mingshi.people.cast import Member

_MOST_CLAIMS_COMPARED, _DELEGATES = 60, 8
_OF_ANYWHERE = re.compile("[省市县区镇乡村校院该本我全]|.{0,3}$")


def is_one_person(key: str, members: Sequence[Member]) -> bool:
    """One document, a rare name or one post throughout, and no conflict of facts."""
    if not is_rare(key):
        if any(map(_may_be_several, members)):
            return False
        posts = {_sole_post(member) for member in members}
        if len(members) > 1 and (len(posts) > 1 or None in posts or is_placeholder(key)):
            return False
    born, seen = zip(*(lifetime([member.record]) for member in members), strict=True)
    if len(members) > 1 and min(seen) < max(born):
        return False
    sure = (c for member in members for c in member.record.claims if c.sure and c.field != ALIVE)
    claims = list({(claim.field, claim.value): Record((claim,)) for claim in sure}.values())
    if len(claims) > _MOST_CLAIMS_COMPARED:
        return False
    return not any(rules_out(compare(*pair)) for pair in combinations(claims, 2))


def delegated(key: str, members: Iterable[Member]) -> tuple[list[Member], list[tuple[Member, str]]]:
    """Let a few documents stand for all that give the name the very same post.

    Return those for the engine, and each of the others with the id of the one that it follows.
    """
    asked, following = [], []
    holders: dict[object, list[str]] = {}
    for member in sorted(members, key=lambda member: member.sighting.document.id):
        plain = not _may_be_several(member) and not any(c.sure for c in member.record.claims)
        post = _sole_post(member) if plain and not is_placeholder(key) else None
        earlier = holders.setdefault(post, []) if post else []
        if len(earlier) < _DELEGATES:
            earlier.append(member.sighting.document.id)
            asked.append(member)
        else:
            following.append((member, earlier[0]))
    return asked, following


def _may_be_several(member: Member) -> bool:
    employers = {post.units[0] for post in member.record.posts if post.units}
    return len(employers) > 1 and len(member.sighting.spans) > 1


def _sole_post(member: Member) -> tuple[str, str] | None:
    """Return the first post that only one bearer of a name can be expected to hold."""
    telling = (post for post in member.record.posts if is_credit(post) or _is_particular(post))
    return next((("".join(post.units), post.title) for post in telling), None)


def _is_particular(post: Post) -> bool:
    if not post.title or post.implied or is_held_by_many(post):
        return False
    return not _OF_ANYWHERE.match("".join(post.units))
