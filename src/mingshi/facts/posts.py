"""Assemble tagged units and titles into posts."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.facts.dates import read_period
from mingshi.facts.record import Post
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Passage
from mingshi.recognize.posts import LONGEST_SENTENCE, TITLE, UNIT, Tag, Window
from mingshi.records import Span
from mingshi.text.fold import fold, to_codes

# The tagger reads an entry's words beside this name.
STAND_IN = "王某某"
_CHAIN_GAP, _TITLE_GAP = 2, 12
_FORMER = re.compile("原|前|时任|曾任?|历任|退休|离任")
_FORMER_IN_TITLE = re.compile("^(?:原|前任?|时任|现任|的)+(?=.)(?![锋卫台])")
_PARTY_BODY = re.compile("党(?:委|支部|总支)")
_CLAUSE_OPENS = re.compile(r"(?s:.*)[。;\n]")


def posts_of(
    parts: Sequence[Marked], folded: str, written: str, column: str = ""
) -> Iterator[Post]:
    """A title goes with the chain of units before it, and a chain may have several titles."""
    chain: list[Marked] = []
    titled, edge = True, 0
    for part in _with_whole_committees(parts, folded):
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


def _with_whole_committees(parts: Sequence[Marked], folded: str) -> list[Marked]:
    """The tagger may cut 党委 or 党支部 in two."""
    mended: list[Marked] = []
    for part in parts:
        is_cut = bool(mended) and mended[-1].end == part.start
        body = _PARTY_BODY.match(folded, part.start - 1) if is_cut else None
        if body and part.type == UNIT:
            mended[-1] = part._replace(start=mended[-1].start)
        elif body and mended[-1].type == UNIT and part.end > body.end() + 1:
            mended[-1:] = mended[-1]._replace(end=body.end()), part._replace(start=body.end())
        else:
            mended.append(part)
    return mended


def _post(
    chain: Sequence[Marked], title: Marked | None, folded: str, written: str, column: str
) -> Post:
    parts = [*chain, title] if title else chain
    start, end = parts[0].start, parts[-1].end
    units = tuple(closed_up(folded[first:last]) for first, last, _ in chain)
    named = closed_up(folded[title.start : title.end]) if title else ""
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


def closed_up(text: str) -> str:
    return "".join(text.split()).strip("、,:")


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
