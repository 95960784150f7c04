"""Find the words that say who a mention is, as 南开大学校长 does before a name."""

import re
from collections.abc import Iterable, Sequence

from mingshi.recognize.decode import Marked
from mingshi.records import Span

_LONGEST_GAP, _LONGEST_ROLE = 5, 44
_BREAK = re.compile(r"[,。;:!?\n()“”]")
_INTRODUCES = re.compile(r"|[(,:]|,?(?:是|系|现任|担任|曾任|来自|作为)(?:一名|一位)?")
_PART_BEFORE, _PART_AFTER = re.compile(r"([^\W\d]{2})[·-]$"), re.compile(r"[·-]([^\W\d]{2})")
_TITLE = re.compile(
    "副?(?:[部省市县区乡镇村州局厅司处科院校所馆社厂队会行站台团军师]长|董事长|理事长|秘书长|委员长|检察长"
    "|书记|主席|主任|总理|总统|总裁|总监|经理|主编|教授|研究员|教练)"
    "|(?:作|画|学|术|曲|奏|唱|业|法|论|治)家|(?:律|医|教|老|讲|程|计|析|影|厨)师|(?:演|球|委|议|官|运动|通讯)员"
    "|(?:歌|选|车|棋)手|[影歌球明]星|导演|编剧|院士|医生|护士|记者|编辑|诗人|学者|专家|大使|主帅|门将|前锋|后卫"
    "|中锋|主持人|发言人|创始人|负责人|制片人|村民|农民|果农|民警|司机"
)
_EMPLOYER = re.compile(
    r"(?:(?![的了和与在是由向对])\w){2,14}(?:[局部委院所校厂队社会协]|大学|公司|集团|银行)$"
)


def with_titles(text: str, windows: Iterable[Span], nearby: Sequence[Marked]) -> list[Marked]:
    """Add the common titles that the tagger missed, and the employer before a title."""
    found = list(nearby)

    def is_new(start: int, end: int) -> bool:
        return not any(each.start < end and start < each.end for each in found)

    for first, last in windows:
        for title in _TITLE.finditer(text, max(first, 0), last):
            if is_new(*title.span()):
                found.append(Marked(*title.span(), "TITLE"))
            employer = _EMPLOYER.search(text, max(title.start() - 16, 0), title.start())
            if employer and is_new(*employer.span()):
                found.append(Marked(*employer.span(), "ORG"))
    return sorted(found)


def other_name_part(text: str, mention: Span) -> re.Match[str] | None:
    """Match the nearest characters of the rest of a foreign name, as in 安东尼·戴维斯."""
    start, end = mention
    return _PART_BEFORE.search(text, max(start - 3, 0), start) or _PART_AFTER.match(text, end)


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
