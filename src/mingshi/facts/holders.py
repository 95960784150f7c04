"""Whose a post is, where the wording settles it. The post tagger reads only what is near."""

import re
from collections.abc import Iterator, Sequence

from mingshi.facts.posts import cell_posts
from mingshi.facts.record import Post
from mingshi.records import Span

_POLITE = "(?:同志|先生|女士)?"
_TAKES_OFFICE = "(?:[接调出担升改转兼就]任|当选为?|被?(?:任命|选举|推选|选|聘)为)"
_WHEN = r"[将已拟]?(?:[于自从][\d〇一二三四五六七八九十今明去下上本年月日初底]{2,12}起?)?(?:正式)?"
APPOINTED = _WHEN + _TAKES_OFFICE
_IS = re.compile(rf"{_POLITE}(?:{_TAKES_OFFICE}|[现曾时]?任(?![命用])|[为是系])")
_APPOINTMENT = re.compile(
    rf"{_POLITE}(?:{APPOINTED}|(?P<bare>为))了?"
    r"(?P<post>(?:(?![的了一为任后时前])\w){0,24}?"
    r"(?:\w长|书记|主[任席]|经理|总[裁监]))(?=[,。;\n]|$)"
)
_APPOINTS = re.compile("(?:任命|选举|推选|聘任|补选)[^。\n]*$")
_RELATIVE = re.compile(
    rf"{_POLITE}(?:之[父母妻夫子女兄弟]|的?[大二三小]?"
    "(?:儿子|女儿|[长次][子女]|[父母]亲|爸爸|妈妈|妻子|丈夫|爱人|夫人|配偶|哥哥|弟弟|姐姐|妹妹|"
    "[孙侄][子女]|外甥|女婿|儿媳|[岳祖][父母]|爷爷|奶奶|叔叔|舅舅))"
)
_BACK_TO_THEM = re.compile("[他她]|本人|自己")
_ATTENDANCE = re.compile("(?:会议)?(?:[出列缺]席|主持|参[加会]|[与到]会|请假|记录)(人员?|者|领导)?")
# What is left of a list without its tagged names. A byline may have nothing between them.
_IN_ONE_LIST = re.compile(
    rf"{_POLITE}(?:[、,/ 和与及()a-z]|(?<=\()[^()]{{1,12}}(?=\))|(?<=、)\w{{2,4}}(?=、))*+"
)
_ALSO_CALLED = re.compile(r"[,( ]*(?:\w{1,3}[名称号叫]|[字即(])[:“为]*")
_CLAUSE_END = re.compile(r"[,。;!?\n]")
_APPOINTS_REACH = 60


def is_held_by(post: Post, folded: str, mention: Span, others: Sequence[Span]) -> bool:
    """`others` are the people nearby, in order. An employer with no title may well be shared."""
    if not post.title:
        return True
    end, name = post.span[1], folded[slice(*mention)]
    if heading := _ATTENDANCE.fullmatch(post.title):
        opens_a_list = folded[end : end + 3].lstrip("人员者 ").startswith(":")
        if opens_a_list or not (post.units or heading[1] == "人"):
            return False
    strangers = [
        s for s in others if folded[slice(*s)] not in name and name not in folded[slice(*s)]
    ]
    if _is_attached(folded, end, mention, strangers):
        return True
    if end > mention[1] and _RELATIVE.match(folded, mention[1]):
        return bool(_BACK_TO_THEM.search(folded, mention[1], end))
    holder = next((s for s in strangers if s[0] == end), None) or next(
        (
            s
            for s in strangers
            if s[1] < end and _is_attached(folded, end, s, [*strangers, mention])
        ),
        None,
    )
    if not holder:
        return True
    first, second = sorted((holder, mention))
    return not first[1] < end <= second[0] and _go_together(folded, first, second, others)


def appointments(folded: str, written: str, mention: Span, posts: Sequence[Post]) -> Iterator[Post]:
    """Yield the post in 沈岚接任镇党委书记 or 任命沈岚为所长, unless it is among the `posts`."""
    found = _APPOINTMENT.match(folded, mention[1])
    if not found:
        return
    start, end = found.span("post")
    if any(post.title and start < post.span[1] <= end for post in posts):
        return
    before = max(mention[0] - _APPOINTS_REACH, 0)
    if not found["bare"] or _APPOINTS.search(folded, before, mention[0]):
        for post in cell_posts(found["post"], "", ""):
            span = start + post.span[0], start + post.span[1]
            if post.title:
                yield post._replace(text=written[slice(*span)], span=span)


def _is_attached(folded: str, end: int, person: Span, others: Sequence[Span]) -> bool:
    """Whether the title that ends at `end` leads up to the person, or is said of them."""
    first, last = (end, person[0]) if end <= person[0] else (person[1], end)
    if _CLAUSE_END.search(folded, first, last) or any(first <= s < last for s, _ in others):
        return False
    if end <= person[0]:
        return not folded[first:last].endswith(("、", " ")) or not folded[first:last].strip()
    return bool(_IS.match(folded, first, last))


def _go_together(folded: str, first: Span, second: Span, others: Sequence[Span]) -> bool:
    """副镇长沈岚、柯明 share a title, and so do the two names of one person."""
    named = {at for span in others for at in range(*span)}
    between = "".join(folded[at] for at in range(first[1], second[0]) if at not in named)
    return any(each.fullmatch(between) for each in (_IN_ONE_LIST, _ALSO_CALLED))
