"""What several records say of one person, with each thing said once."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mingshi.facts.dates import YEAR
from mingshi.facts.record import ALIVE, BIRTH, FEMALE, SEX, Claim, Days, Post, Record

_FRAGMENT, _WELL_ATTESTED, _SHARE = 3, 10, 0.2
_MEMBERSHIPS = ("院士", "政协委员", "代表", "会员", "理事", "党员", "学生", "校友", "村民", "居民")
_POSTS_DESCRIBED, _LONGEST_POST, _LONGEST_CONTEXT = 2, 44, 50


class Held(NamedTuple):
    """A post in its usual wording, the record that has it so, and all the records that give it."""

    post: Post
    source: int
    records: list[int]


def career(records: Sequence[Record]) -> list[Held]:
    """Return the posts, the most often given first. 局长 and 市教育局局长 go with the full one."""
    given: dict[tuple[str, str], list[tuple[int, Post]]] = {}
    for at, record in enumerate(records):
        for post in record.posts:
            given.setdefault(("".join(post.units), post.title), []).append((at, post))
    held: dict[tuple[str, str], Held] = {}
    by_title: dict[str, list[str]] = {}
    for units, title in sorted(given, key=lambda key: (not key[0], -len(given[key]), -len(key[0]))):
        found = given[units, title]
        alike = (each for each in by_title.get(title, ()) if units in each or each in units)
        if (home := next(alike, None)) is not None:
            held[home, title].records.extend(at for at, _ in found)
        else:
            by_title.setdefault(title, []).append(units)
            source, post = min(found, key=lambda each: (each[1].implied, each[0]))
            held[units, title] = Held(post, source, [at for at, _ in found])
    titled = [each for each in held.values() if len(each.post.title) > 1]
    titled = titled or [each for each in held.values() if len(each.post.text) > _FRAGMENT]
    titled.sort(key=lambda each: (-len(set(each.records)), not each.post.units))
    # Where so many agree, a post that only one gives is likelier misread than held.
    least = 2 if titled and len(titled[0].records) >= _WELL_ATTESTED else 1
    return [each for each in titled if len(each.records) >= least]


def is_held_by_many(post: Post) -> bool:
    """Hundreds hold such a post at once, so two namesakes may."""
    return ("".join(post.units[-1:]) + post.title).endswith(_MEMBERSHIPS)


def in_words(post: Post) -> str:
    """Return the post as written, unless other words run through it or it lacks its employer."""
    written, plain = "".join(post.text.split()), "".join(post.units) + post.title
    return (plain if post.implied or len(written) > len(plain) + 3 else written)[:_LONGEST_POST]


def stated(records: Sequence[Record], field: str) -> tuple[int, Claim] | None:
    """Return the sure claim that most records make, the narrowest among equals, and its record."""
    claims = [(at, c) for at, record in enumerate(records) for c in record.of(field) if c.sure]
    counts = Counter(claim.value for _, claim in claims)
    return max(claims, key=lambda each: (_precision(each[1]), counts[each[1].value]), default=None)


def _precision(claim: Claim) -> int:
    return len(day_in_words(claim.value)) if isinstance(claim.value[0], int) else 0


def day_in_words(days: Days) -> str:
    """Return 1965-03-12, 1965-03 or 1965, and nothing for a longer stretch."""
    first, last = (f"{day // YEAR}-{day // 100 % 100:02d}-{day % 100:02d}" for day in days)
    for cut in (None, -3, -6):
        if first[:cut] == last[:cut]:
            return first[:cut]
    return ""


def lifetime(records: Sequence[Record]) -> tuple[float, float]:
    """Return the earliest day of birth, and the latest on which the person is seen to act.

    Someone last seen before another was born is not that other.
    """
    born = (claim.value[0] for record in records for claim in record.of(BIRTH))
    alive = (claim.value[1] for record in records for claim in record.of(ALIVE))
    return min(born, default=-math.inf), max(alive, default=math.inf)


def portrait(records: Sequence[Record], context: str) -> str:
    """Describe a person by their usual posts and particulars, or failing those by a sentence."""
    held = career(records)[:_POSTS_DESCRIBED]
    parts = [in_words(h.post) for h in held if len(h.records) >= _SHARE * len(held[0].records)]
    if not parts:
        context = context.lstrip("”’」』")
        parts = [context if len(context) <= _LONGEST_CONTEXT else f"{context[:_LONGEST_CONTEXT]}…"]
    if sex := stated(records, SEX):
        parts.append("女" if sex[1].value == FEMALE else "男")
    if (birth := stated(records, BIRTH)) and day_in_words(birth[1].value):
        parts.append(birth[1].text)
    return "；".join(part.removesuffix("。") for part in parts if part)
