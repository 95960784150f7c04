"""Gather each person's rows into a profile."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mingshi.engine import sentence_around
from mingshi.facts.credits import ROLES, is_credit
from mingshi.facts.dates import YEAR, read_date
from mingshi.facts.record import BIRTH, DEATH, ETHNICITY, FEMALE, ORIGIN, POST, SEX, Claim
from mingshi.facts.summary import Held, career, day_in_words, in_words, stated
from mingshi.names.shapes import surname
from mingshi.people.aliases import SPLIT_NAME
from mingshi.people.appearance import Appearance
from mingshi.people.grouping import grouping, possibly_same
from mingshi.people.identity import lesser_names, usual_name
from mingshi.people.partition import Partition
from mingshi.people.person import Person, Relation, Source, Statement
from mingshi.people.short_forms import is_form_of_address
from mingshi.records import Span
from mingshi.text.fold import fold, name_key

_MOST_POSTS, _MOST_ASSOCIATES = 12, 5
_OPEN_ENDED = "2100"
# Associates are named within so many characters, and so many mentions, of each other.
_NEAR, _NEIGHBOURS = 80, 3


def whos_who(appearances: Sequence[Appearance], only: str | None = None) -> list[Person]:
    """Return one person for each `entity`, or `only` that one; those in most documents first."""
    partition = Partition(appearances)
    casts, lesser = partition.casts, lesser_names(partition)
    own = {person: [appearances[row] for row in rows] for person, rows in partition.members.items()}
    called = {
        person: Relation(rows[0].link.entity or "", _name(rows, lesser))
        for person, rows in own.items()
    }
    company = {
        doc: {called[partition.person_of[at]].id for at in rows} for doc, rows in casts.items()
    }
    associates, rivals = _associates(partition, casts), {} if only else possibly_same(partition)
    people = [
        Person(
            *called[person],
            _aliases(called[person].name, rows),
            next((r for r in rows if r.link.kind == "entity"), rows[0]).link.description,
            any(each.link.kind == "entity" for each in rows),
            tuple(_facts(rows)),
            tuple(
                sorted(map(_source, rows), key=lambda each: (not each.date, each.date, each.doc))
            ),
            *grouping(rows, company),
            tuple(called[other] for other in associates.get(person, ())),
            tuple(called[other] for other in rivals.get(person, ())),
        )
        for person, rows in own.items()
        if only in (None, called[person].id)
    ]
    return sorted(people, key=_rank)


def _rank(person: Person) -> tuple[bool, int, int, str]:
    """An editor may be credited in half of an archive, and is not whom it is about."""
    posts = person.posts
    is_credited = bool(posts) and all(fold(post.value) in ROLES for post in posts)
    mentions = sum(len(source.mentions) for source in person.sources)
    return is_credited, -len(person.documents), -mentions, person.id


def _name(rows: Sequence[Appearance], lesser: set[str]) -> str:
    return usual_name([each for each in rows if each.link.kind == "entity"] or rows, lesser)


def _aliases(name: str, rows: Sequence[Appearance]) -> tuple[str, ...]:
    """Leave out 沈 and 沈局长, which would find strangers if the table served as a list."""
    counts = Counter(each.link.name for each in rows)
    for link, _, _, document in rows:
        written = {document.body[start:end] for start, end in link.mentions}
        counts.update(each for each in written if _is_a_spelling(each, link.name))
    spellings = {name_key(each): each for each, _ in reversed(counts.most_common())}
    return tuple(each for key, each in reversed(spellings.items()) if key != name_key(name))


def _is_a_spelling(written: str, name: str) -> bool:
    key, whole = name_key(written), name_key(name)
    if key == whole or key == surname(key) or is_form_of_address(key):
        return False
    is_split = key.startswith(surname(whole)) and key.endswith(whole[-1]) and len(key) > len(whole)
    return not is_split and not SPLIT_NAME.match(f"姓{fold(written)},")


def _source(appearance: Appearance) -> Source:
    link, document = appearance.link, appearance.document
    return Source(
        link.doc, document.title, _day(document.date), link.name, link.mentions, link.context
    )


@lru_cache(maxsize=1 << 14)
def _day(written: str) -> str:
    days = read_date(written) if written else None
    return day_in_words(days) if days else ""


def _facts(rows: Sequence[Appearance]) -> Iterator[Statement]:
    records = [each.record for each in rows]
    for field in (SEX, BIRTH, DEATH, ORIGIN, ETHNICITY):
        found = stated(records, field)
        if not found and field in (ORIGIN, ETHNICITY):  # These never count as sure.
            found = next(((at, c) for at, each in enumerate(records) for c in each.of(field)), None)
        if found:
            at, claim = found
            yield _statement(*_worded(claim), rows[at], claim.span)
    posts = [_post(each, rows) for each in career(records)[:_MOST_POSTS]]
    yield from (post for _, post in sorted(posts, key=lambda each: each[0]))


def _worded(claim: Claim) -> tuple[str, str]:
    if claim.field == SEX:
        return SEX, "女" if claim.value == FEMALE else "男"
    if claim.field in (BIRTH, DEATH):
        exact = day_in_words(claim.value)
        return (
            (claim.field, exact)
            if exact
            else ("age" if claim.field == BIRTH else DEATH, claim.text)
        )
    return claim.field, claim.text


def _post(held: Held, rows: Sequence[Appearance]) -> tuple[tuple[bool, str, bool], Statement]:
    """A post is dated by its own words, or else by the documents that give it."""
    post = held.post
    dates = sorted(filter(None, (_day(rows[at].document.date) for at in held.records))) or [""]
    first, last = dates[0], dates[-1]
    if post.period:
        first, last = (str(day // YEAR) for day in post.period)
        last = last if last < _OPEN_ENDED else dates[-1]
    statement = _statement(POST, in_words(post), rows[held.source], post.span)
    return (not first, first, not post.former), statement._replace(first_date=first, last_date=last)


def _statement(field: str, value: str, appearance: Appearance, span: Span) -> Statement:
    sentence = sentence_around(appearance.document.body, span)
    return Statement(field, value, appearance.link.doc, span, sentence)


def _associates(partition: Partition, casts: dict[str, list[int]]) -> dict[int, list[int]]:
    """Rank by the documents that name two people together, against how often each is named."""
    together: dict[int, Counter[int]] = defaultdict(Counter)
    for rows in casts.values():
        mentions = sorted(
            (start, partition.person_of[row])
            for row in rows
            if not any(map(is_credit, partition.appearances[row].record.posts))
            for start, _ in partition.appearances[row].link.mentions
        )
        pairs = {
            (min(person, other), max(person, other))
            for at, (start, person) in enumerate(mentions)
            for later, other in mentions[at + 1 : at + 1 + _NEIGHBOURS]
            if later - start <= _NEAR and other != person
        }
        for first, second in pairs:
            together[first][second] += 1
            together[second][first] += 1
    return {
        person: sorted(
            others, key=lambda p: (-(others[p] ** 1.5) / math.sqrt(len(partition.members[p])), p)
        )[:_MOST_ASSOCIATES]
        for person, others in together.items()
    }
