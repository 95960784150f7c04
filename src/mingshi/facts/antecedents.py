"""Supply the employer that a post leaves to what came before: 该公司, 设备科, or a bare 董事长."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mingshi.facts.posts import closed_up
from mingshi.facts.record import Post
from mingshi.recognize.judge import Passage
from mingshi.text.places import place_names
from mingshi.text.readable import Text

# 该公司 and 我校 point back, and so does a bare 公司.
_POINTER = re.compile(
    "(?:[该本我全]|这[家所]|上市)?"
    "(公司|集团|企业|银?行|学?校|[医学]?院|局|所|厂|中心|协?会|球?队|俱乐部|村|镇|乡|社区?|馆|报)"
)
# Each kind of employer, as a pattern for the end of its name.
_FIRM, _SCHOOL = "(?:[^局部委院会所学厅府网报]|事务所)", "[学院校小中大]"
_KINDS = {"司": _FIRM, "团": _FIRM, "业": _FIRM, "校": _SCHOOL, "行": "[行社]", "队": "[队部]"}
_OF_A_FIRM = re.compile(
    "董事|监事|总裁|总经理|股东|实控人|控制人|董秘|财务总监|高管|首席|代表人|合伙人|创始人|ceo"
)
_HEADS = re.compile("副?([区县镇乡村局校院行厂馆矿站园])长|(村)(?:主任|支书|会计)")
_DEPARTMENTS = {
    re.compile(".*(?:学院|学?系)"): "大学",
    re.compile(".*(?:[科股室]|[大中支]队|派出所|[^事]处)"): "(?:[局厅委校司]|大学|医院|中学|集团)",
}
_NOT_AN_EMPLOYER = re.compile(
    "(?:[网报讯台]|财经|[闻华联通]社|新闻|交易?所|证监[会局]|法院|纪委|监委|金融界|格隆汇)$"
)
_WORDS = re.compile(r"\D\D")
# A headline such as 云杉药业：股东减持 opens with a firm, whatever the tagger makes of it.
_HEADLINE_FIRM = re.compile(r"(?:原标题:)?((?!原标题)[^\W\d]{3,6}):")
_OPENING, _LOOKED_BACK = 60, 150


class _Named(NamedTuple):
    name: str
    type: str


def with_employers(posts: Sequence[Post], text: Text) -> list[Post]:
    kinds = [_kind_meant(post) for post in posts]
    if not any(kinds) or any(
        post.units and not kind for post, kind in zip(posts, kinds, strict=True)
    ):
        return list(map(_without_pointer, posts))
    start = posts[0].span[0]
    passage = Passage.read(text.codes, [(0, _OPENING), (start - _LOOKED_BACK, start + 1)])
    named = [
        _Named(name, kind)
        for first, last, kind in passage.marked()
        if kind in ("ORG", "LOC") and (last <= start or first < _OPENING)
        for name in [closed_up(text.folded[first:last])]
        if _WORDS.match(name) and not _NOT_AN_EMPLOYER.search(name) and not _POINTER.fullmatch(name)
    ]
    if not named and (firm := _HEADLINE_FIRM.match(text.folded)) and firm.end() <= start:
        named = [_Named(firm[1], "ORG")] * all(kind in ("", _FIRM) for kind in kinds)
    pairs = zip(posts, kinds, strict=True)
    return [each for post, kind in pairs for each in _implied(post, kind, named, text.folded)]


def _kind_meant(post: Post) -> str:
    """Return a pattern for the end of the employer's name, if the post leaves that out."""
    if not post.units:
        if head := _HEADS.fullmatch(post.title):
            kind = head[1] or head[2]
            return _KINDS.get(kind, f"{kind}(?:公所|政府)?")
        return _FIRM if _OF_A_FIRM.search(post.title) else ""
    first = post.units[0]
    if _POINTER.fullmatch(first):
        return _KINDS.get(first[-1], first[-1])
    if len(first) > 9 or any(place_names(first)):
        return ""
    return next((parent for part, parent in _DEPARTMENTS.items() if part.fullmatch(first)), "")


def _without_pointer(post: Post) -> Post:
    pointing = post.units and _POINTER.fullmatch(post.units[0])
    return post._replace(units=post.units[1:]) if pointing else post


def _implied(post: Post, kind: str, named: list[_Named], folded: str) -> list[Post]:
    rest = _without_pointer(post)
    fitting = [
        each
        for each in named
        if kind
        and re.search(f"{kind}$", each.name)
        and (each.type == "ORG" or kind[0] in "区县镇乡村")
        and each.name not in rest.units
    ]
    # 该 points to the latest. A bare 公司 or 我校 may also be whoever the text opens with.
    meant = fitting[-1:] + fitting[:1] * (folded[post.span[0]] not in "该这")
    names = dict.fromkeys(each.name for each in meant)
    return [rest._replace(units=(name, *rest.units), implied=True) for name in names] or [rest]
