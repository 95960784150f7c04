"""Credits name those who made a document, and say nothing else of them."""

import re

from mingshi.facts.record import Post
from mingshi.records import Span

_ROLES = (
    "责任编辑|值班编辑|编辑|责编|校对|审核|审校|监制|策划|统筹|"
    "摄影|摄像|剪辑|制图|美编|通讯员|实习生|作者|执笔"
)
_CREDIT = re.compile(rf"(?:^|(?<=[\W\d]))({_ROLES})(?:[:/丨|] *| +)(?:\w{{2,3}}[ 、]){{0,4}}$")
ROLES = frozenset(_ROLES.split("|"))
_REACH = 26


def credit(folded: str, written: str, mention: Span) -> Post | None:
    """Return the role in 【编辑:沈岚】 or 摄影/沈岚."""
    found = _CREDIT.search(folded, max(mention[0] - _REACH, 0), mention[0])
    return Post((), found[1], written[slice(*found.span(1))], found.span(1)) if found else None


def is_credit(post: Post) -> bool:
    return not post.units and post.title in ROLES
