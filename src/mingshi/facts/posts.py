"""Assemble tagged units and titles into posts, and supply an employer that stands elsewhere."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.facts.dates import read_period
from mingshi.facts.record import Post
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Passage
from mingshi.recognize.posts import LONGEST_SENTENCE, TITLE, UNIT, Tag, Window
from mingshi.records import Span
from mingshi.text.fold import Codes, fold, to_codes

# The tagger reads an entry's words beside this name.
STAND_IN = "王某某"
_CHAIN_GAP, _TITLE_GAP = 2, 12
_FORMER = re.compile("原|前|时任|曾任?|历任|退休|离任")
_FORMER_IN_TITLE = re.compile("^(?:原|前任?|时任|现任|的)+(?=.)(?![锋卫台])")
_CLAUSE_OPENS = re.compile(r"(?s:.*)[。;\n]")
# 该公司 and 我校 point back, and so does a bare 公司.
_POINTER = re.compile(
    r"(?:[该本我全]|这[家所]|上市)?(公司|集团|企业|银?行|学?校|[医学]?院|局|所|厂|中心|协?会|球?队|俱乐部|村|镇|乡|社区?|馆)"
)
_KINDS = {"校": "[学院校小中]", "行": "[行社]", "公司": "[^局部委院会所学厅府网报]", "队": "[队部]"}
_KINDS |= {"企业": _KINDS["公司"], "集团": _KINDS["公司"]}
_NOT_AN_EMPLOYER = re.compile(
    r"(?:[网报社讯台]|财经|新闻|快讯|交易?所|证监[会局]|法院|纪委|监委|金融界|格隆汇)$"
)
_OF_A_FIRM = re.compile(
    "董事|监事|总裁|总经理|股东|实控人|实际控制人|董秘|财务总监|首席|法定代表人|ceo"
)
_OPENING, _LOOKED_BACK = 60, 150


def posts_of(
    parts: Sequence[Marked], folded: str, written: str, column: str = ""
) -> Iterator[Post]:
    """A title goes with the chain of units before it, and a chain may have several titles."""
    chain: list[Marked] = []
    titled, edge = True, 0
    for part in parts:
        if part.type == UNIT:
            if titled or part.start - edge > _CHAIN_GAP or "、" in folded[edge : part.start]:
                if not titled:
                    yield _post(chain, None, folded, written, column)
                chain = []
            chain.append(part)
        else:
            if titled and (part.start - edge > _TITLE_GAP or "。" in folded[edge : part.start]):
                chain = []
            yield _post(chain, part, folded, written, column)
        titled, edge = part.type == TITLE, part.end
    if not titled:
        yield _post(chain, None, folded, written, column)


def _post(
    chain: Sequence[Marked], title: Marked | None, folded: str, written: str, column: str
) -> Post:
    parts = [*chain, title] if title else chain
    start, end = parts[0].start, parts[-1].end
    units = tuple(_closed_up(folded[first:last]) for first, last, _ in chain)
    named = _closed_up(folded[title.start : title.end]) if title else ""
    plain = _FORMER_IN_TITLE.sub("", named)
    if units and len(plain) == 1:  # 教育局长
        plain = units[-1][-1:] + plain
    first = max(start - 30, 0)
    first = opens.end() if (opens := _CLAUSE_OPENS.match(folded, first, start)) else first
    period = read_period(folded[end : end + 24]) if folded[end : end + 1] == "(" else None
    return Post(
        tuple(filter(None, units)),
        plain,
        written[start:end],
        (start, end),
        column,
        period or read_period(folded[first:start]),
        bool(_FORMER.match(named) and plain != named)
        or bool(_FORMER.search(folded, max(start - 2, 0), start)),
    )


def _closed_up(text: str) -> str:
    return "".join(text.split())


def with_employers(posts: Sequence[Post], folded: str, codes: Codes) -> list[Post]:
    """Replace 该公司 by the firm that was named before it, or in the headline."""
    if any(post.units and not _POINTER.fullmatch(post.units[0]) for post in posts):
        return [_without_pointer(post) for post in posts]
    kinds = [_kind_pointed_at(post) for post in posts]
    if not any(kinds):
        return list(posts)
    start = posts[0].span[0]
    passage = Passage.read(codes, [(0, _OPENING), (start - _LOOKED_BACK, start + 1)])
    named = [
        (first, _closed_up(folded[first:last]))
        for first, last, kind in passage.marked()
        if kind == "ORG" and (last <= start or first < _OPENING)
    ]
    named = [
        (first, name)
        for first, name in named
        if len(name) > 1 and not _NOT_AN_EMPLOYER.search(name) and not _POINTER.fullmatch(name)
    ]
    return [_implied(post, kind, named, folded) for post, kind in zip(posts, kinds, strict=True)]


def _kind_pointed_at(post: Post) -> str:
    """Return a pattern for the last character of the employer that is meant, if any is."""
    if post.units and (pointer := _POINTER.fullmatch(post.units[0])):
        return _KINDS.get(pointer[1]) or _KINDS.get(pointer[1][-1], pointer[1][-1])
    return _KINDS["公司"] if not post.units and _OF_A_FIRM.search(post.title) else ""


def _without_pointer(post: Post) -> Post:
    pointing = post.units and _POINTER.fullmatch(post.units[0])
    return post._replace(units=post.units[1:]) if pointing else post


def _implied(post: Post, kind: str, named: list[tuple[int, str]], folded: str) -> Post:
    fitting = [(at, name) for at, name in named if kind and re.match(kind, name[-1])]
    rest = _without_pointer(post)
    if not fitting:
        return rest
    # 该 points to the latest, and a bare 公司 or 我校 to whoever the text is about.
    latest = folded[post.span[0]] in "该这"
    _, name = fitting[-1 if latest else 0]
    return rest._replace(units=(name, *rest.units), implied=True)


def cell_window(folded: str) -> Window:
    """Read a post as the news would write it, before a name."""
    mention = len(folded), len(folded) + len(STAND_IN)
    passage = Passage.read(to_codes(folded + STAND_IN), [(0, mention[1])])
    return Window.around(passage, mention, (0, mention[0]))


def sentence_windows(folded: str, pieces: Sequence[Span]) -> Iterator[Window]:
    """Read each piece of a description as if it followed the name. Offsets are `folded`'s."""
    lines = [f"{STAND_IN},{folded[start:end]}。\n" for start, end in pieces]
    passage = Passage.read(to_codes("".join(lines)), [(0, sum(map(len, lines)))])
    at = 0
    for (start, end), line in zip(pieces, lines, strict=True):
        first = at + len(STAND_IN) + 1
        window = Window.around(passage, (at, first - 1), (first, first + end - start))
        yield window._replace(offsets=window.offsets + start - first)
        at += len(line)


def cell_posts(employer: str, title: str, column: str) -> list[Post]:
    """Parse one employer and its titles, as a list's cells give them. Either may be empty."""
    written = (employer + title)[:LONGEST_SENTENCE]
    folded = fold(written)
    if not folded.strip():
        return []
    window = cell_window(folded)
    logits = window.logits()
    in_employer = window.offsets < len(employer)
    # A cell holds nothing but the post, and an employer's cell a title only if there is no other.
    logits[:, Tag.OUTSIDE] -= 4
    logits[in_employer, Tag.OUTSIDE] = -np.inf
    if title:
        logits[in_employer, Tag.BEGIN_TITLE :] = -np.inf
        logits[window.offsets == len(employer), Tag.IN_UNIT] = -np.inf
    return list(posts_of(window.marked(logits), folded, written, column))
