"""Recognise one article under another headline, source line, layout or script.

A reprint takes its article's decision unseen, so the test is strict. Notices about two people may
differ in a single line.
"""

import re
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from mingshi.records import Document, content_id
from mingshi.store.codec import load_document
from mingshi.text.fold import fold
from mingshi.text.wraps import WRAP, with_wraps_marked

_NOT_A_LETTER = re.compile(r"[\W_]+")
_CREDIT_WORDS = "(?:(?:本文|文章|稿件|信息)?(?:来源|转载自?|转自)|(?:责任)?编辑|责编|校对|原标题)"
_CREDIT = re.compile(
    rf"[(【\[]{_CREDIT_WORDS}(?:[:/ ][^\n)】\]]{{0,40}}|[^\n)】\]]{{0,10}})[)】\]]"
    rf"|(?:^|(?<=[\n。!?”] )|(?<=[\n。!?”])){_CREDIT_WORDS} ?[:/][^\n。,]{{0,40}}。? *$",
    re.MULTILINE,
)
_PARTICULARS = re.compile(r"[男女他她]|\d+岁|出生|[年月日]生|身份证|籍贯|户籍|住址?|[任就]职|\d{6}")
_CLAUSE_END = re.compile(r"[:,;!?|】\]—]| +")
_LONGEST_HEADLINE = 50
# Beside a text of fewer letters, the headline may be what tells the person.
_SHORT_TEXT = 50
# Whatever lies within this many letters of the name may be about its bearer.
_REACH = 40
_MIN_SHARED = 0.8
_MAX_COMPARED = 20


class Story(NamedTuple):
    """The key of an article's first printing, and the hashes that this one is looked up by."""

    first: int
    wording: str
    printing: str


class _Printing(NamedTuple):
    """`text` has only letters and digits. `passage` is its part within reach of the name."""

    headline: str
    text: str
    passage: str


def find_story(
    db: Connection, key: int, document: Document, name: str, spellings: Sequence[str]
) -> Story:
    """`name` and `spellings` are keys: the name's, and those of what the document calls it."""
    names = re.compile("|".join(re.escape(_letters(each)) for each in (name, *spellings)))
    ours = _printing(document, names)
    wording, printing = content_id(ours.passage), content_id(_letters(ours.headline), ours.text)
    alike = "FROM profiles WHERE name_key = ? AND wording = ?"
    if copy := db.execute(
        f"SELECT story {alike} AND printing = ? LIMIT 1", (name, wording, printing)
    ).fetchone():
        return Story(copy["story"], wording, printing)

    versions = db.execute(
        "SELECT story, id, documents.data FROM documents CROSS JOIN profiles ON doc = documents.key"
        " WHERE name_key = ? AND given_id = (SELECT given_id FROM documents WHERE key = ?)",
        (name, key),
    ).fetchall()
    for story, *version in versions:
        theirs = _printing(load_document(*version), names)
        if ours.text == theirs.text and not _introduce_two(ours, theirs, names):
            return Story(story, wording, printing)

    # A corrected article is no reprint: the correction may be what tells the person.
    fits = {story: False for story, *_ in versions}
    for story, *other in db.execute(
        f"SELECT story, id, data FROM (SELECT story, min(doc) AS doc {alike}"
        " GROUP BY printing LIMIT ?) JOIN documents ON key = doc ORDER BY doc",
        (name, wording, _MAX_COMPARED),
    ):
        # Two texts may each add to a third, and yet differ from each other.
        if fits.get(story, True):
            fits[story] = _same_article(ours, _printing(load_document(*other), names), names)
    return Story(next((story for story, fit in fits.items() if fit), key), wording, printing)


def _printing(document: Document, names: re.Pattern[str]) -> _Printing:
    def has_name(text: str) -> bool:
        return bool(names.search(_letters(text)))

    headline = fold(document.title).strip()
    text = with_wraps_marked(fold(document.text)).replace(WRAP, "")
    text = _CREDIT.sub(lambda credit: credit[0] * has_name(credit[0]), text).strip()
    first, _, rest = text.partition("\n")
    if has_name(rest) and (first.strip() == headline or (not headline and _is_headline(first))):
        headline, text = first.strip(), rest
    if not has_name(text):
        headline, text = "", headline + text
    text = _letters(text)
    places = [found.span() for found in names.finditer(text)] or [(0, len(text))]
    return _Printing(headline, text, text[max(places[0][0] - _REACH, 0) : places[-1][1] + _REACH])


def _is_headline(line: str) -> bool:
    return len(line) <= _LONGEST_HEADLINE and "。" not in line and not _PARTICULARS.search(line)


def _same_article(first: _Printing, second: _Printing, names: re.Pattern[str]) -> bool:
    """One text holds all of the other, and adds little, far from the name and of nobody."""
    shorter, longer = sorted((first.text, second.text), key=len)
    before, shared, after = longer.partition(shorter) if shorter else ("", "", "")
    if len(shared) < _MIN_SHARED * len(longer) or _PARTICULARS.search(f"{before} {after}"):
        return False
    headlines = {_letters(first.headline), _letters(second.headline)} - {""}
    if len(shorter) < _SHORT_TEXT and len(headlines) > 1:
        return False
    return not _introduce_two(first, second, names)


def _introduce_two(first: _Printing, second: _Printing, names: re.Pattern[str]) -> bool:
    """Whether the headlines say different things of the name that the text does not."""
    one, other = (_introduction(each, names) for each in (first, second))
    return bool(one and other and one not in other and other not in one)


def _introduction(printing: _Printing, names: re.Pattern[str]) -> str:
    """Return the headline's words before the name in its clause, and any particulars."""
    said = ""
    for clause in map(_letters, _CLAUSE_END.split(printing.headline)):
        if found := names.search(clause):
            said += clause if _PARTICULARS.search(clause) else clause[: found.start()]
        elif _PARTICULARS.search(clause):
            said += clause
    return "" if said in printing.text else said


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
