"""An entry's record, from its columns and its description."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from mingshi.facts import columns, dates
from mingshi.facts.cells import MOST_VALUES, VALUES, cell_claims, is_empty
from mingshi.facts.english import as_listed, translated
from mingshi.facts.identity import is_a_residents_number
from mingshi.facts.posts import cell_posts, posts_of, sentence_windows
from mingshi.facts.prose import entry_claims
from mingshi.facts.record import (
    BIRTH,
    DEATH,
    IDENTITY,
    ORGANISATION,
    ORIGIN,
    PERSON,
    PLACE,
    SEX,
    TYPE,
    Claim,
    Post,
    Record,
)
from mingshi.facts.subjects import own_passages
from mingshi.names.bearers import is_registered
from mingshi.names.registered import has_legal_form
from mingshi.recognize.posts import LONGEST_SENTENCE
from mingshi.records import Entry, Span
from mingshi.text.fold import CHINESE, fold, name_key

_TYPES = {
    PERSON: re.compile(
        "^per$|(?<!legal)person|people|human|individual|^人$|人[物员名士]|个人|自然人|官员|高管"
    ),
    ORGANISATION: re.compile(
        "^org|compan|corp|firm|entity|enterprise|business|bank|institution|publicbody|agency|机[构关]|组织|公司|[企国民央]企"
        "|企业|单位|法人|品牌|集团|银行|[高学院]校|大学|医院|政府|部门|社团|协会|团体|工商户|合作社"
    ),
    PLACE: re.compile("^(?:loc|gpe)|place|city|地[点名区方]|城市|行政区"),
}
_EMPLOYERS = re.compile(r"[;；\n|｜/／]|(?<=[司团行局学院会所厅部厂])[、，,]")
_TITLES = re.compile(r"[/／、，,]|兼任?(?!职)")
_WITHOUT_TOPIC = (
    columns.BOOKKEEPING,
    columns.AGE,
    columns.PERIOD,
    columns.LIFE,
    IDENTITY,
    BIRTH,
    DEATH,
)
_WITHOUT_HEADER = (SEX, columns.EMPLOYER, columns.DEPARTMENT, columns.TITLE, columns.PROSE)
_MOST_PIECES, _LONGEST_TEXT = 40, 100_000
_MAY_HOLD_A_POST = re.compile(
    "[任长记员授师席理家手士事官练帅使裁监锋卫者人民商主东司队局]|效力|加盟|供职|就职|工作"
)
_PIECE = re.compile(
    rf".{{1,{LONGEST_SENTENCE}}}$|.{{1,{LONGEST_SENTENCE - 1}}}[,、]|.{{{LONGEST_SENTENCE}}}"
)


@lru_cache(maxsize=4096)
def record_of(listed: Entry) -> Record:
    entry = translated(listed)
    cells = defaultdict(list)
    for header, value in entry.columns:
        if not is_empty(value):
            field = columns.field_of(header)
            is_number = field == columns.PROSE and is_a_residents_number(value)
            cells[IDENTITY if is_number else field].append((header, value))
    claims = [
        claim
        for field, found in cells.items()
        for header, value in found
        for claim in cell_claims(field, header, value)
    ]
    name, posts = fold(entry.name), list(_listed_posts(cells))
    kind = _type(entry, cells[TYPE], bool(posts) or any(c.field == SEX for c in claims))
    is_person = not kind or kind.value == PERSON
    for header, value in [("", entry.text), *cells[columns.PROSE]]:
        written = value[:_LONGEST_TEXT]
        folded = fold(written)
        if is_person and CHINESE.search(folded):
            claims += entry_claims(folded, written, name, header)
            posts += _described_posts(folded, written, name, header)
    if not is_person:
        # A firm's row may have its director's number, which also gave a sex or a birth.
        personal = {claim.text for claim in claims if claim.field in (SEX, BIRTH)}
        claims = [c for c in claims if c.field in (IDENTITY, ORIGIN) and c.text not in personal]
        posts = []
    if entry is not listed:
        posts = [as_listed(listed, post) for post in posts]
    return Record((kind, *claims) if kind else tuple(claims), tuple(posts), foreign=entry != listed)


def description_of(entry: Entry) -> str:
    """Return the words about an entry, for its topic. Dates and numbers have none."""
    entry = translated(entry)
    said = (
        value if field in _WITHOUT_HEADER else f"{header}：{value}"
        for header, value in entry.columns
        if (field := columns.field_of(header)) not in _WITHOUT_TOPIC and not is_empty(value)
    )
    return "，".join(filter(None, (*said, entry.text)))


def _type(entry: Entry, cells: list[tuple[str, str]], seems_a_person: bool) -> Claim | None:
    if has_legal_form(name_key(entry.name)):
        return Claim(TYPE, ORGANISATION, entry.name)
    for name in (entry.name, *entry.aliases):
        if not seems_a_person and is_registered(name_key(name)):
            return Claim(TYPE, ORGANISATION, name)
    for header, word in [("", entry.type), *cells]:
        for kind, words in _TYPES.items():
            if words.search(name_key(word)):
                return Claim(TYPE, kind, word, column=header)
    return Claim(TYPE, PERSON, "", sure=False) if seems_a_person else None


def _listed_posts(cells: dict[str, list[tuple[str, str]]]) -> Iterator[Post]:
    """Pair employers with titles: former with former and, within cells, in order if they match."""
    period = next((dates.read_period(fold(value)) for _, value in cells[columns.PERIOD]), None)
    department = "".join(value for _, value in cells[columns.DEPARTMENT][:1])
    for former in (False, True):
        employers, titles = (
            [
                (header, part.strip())
                for header, value in cells[field]
                if columns.is_former(header) == former
                for part in separator.split(value)
                if part.strip()
            ][:MOST_VALUES]
            for field, separator in ((columns.EMPLOYER, _EMPLOYERS), (columns.TITLE, VALUES))
        )
        if not former and department:
            employers = [(header, each + department) for header, each in employers or [("", "")]]
        if not employers and not titles:
            continue
        employers = employers or [("", "")]
        if len(employers) != len(titles):
            together = [
                (header, "、".join(title for _, title in titles)) for header, _ in titles[:1]
            ]
            titles = (together or [("", "")]) * len(employers)
        for (header, employer), (title_header, title) in zip(employers, titles, strict=True):
            for post in cell_posts(employer, _TITLES.sub("、", title), header or title_header):
                yield post._replace(former=former or post.former, period=post.period or period)


def _described_posts(folded: str, written: str, name: str, column: str) -> Iterator[Post]:
    pieces = [piece for piece in _pieces(folded, name) if _MAY_HOLD_A_POST.search(folded, *piece)]
    if len(pieces) > _MOST_PIECES:  # A long life story opens and closes with what matters now.
        pieces = pieces[: _MOST_PIECES // 2] + pieces[-_MOST_PIECES // 2 :]
    for window in sentence_windows(folded, pieces) if pieces else ():
        yield from posts_of(window.marked(), folded, written, column)


def _pieces(folded: str, name: str) -> Iterator[Span]:
    for start, end in own_passages(folded, name):
        if folded.startswith(name, start):
            start += len(name) + folded.startswith(",", start + len(name))
        yield from (piece.span() for piece in _PIECE.finditer(folded, start, end))
