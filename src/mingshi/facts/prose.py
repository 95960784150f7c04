"""Read the claims that belong to one person, and to nobody who stands near them in the text."""

import re
from collections.abc import Iterator, Sequence

from mingshi.facts import dates
from mingshi.facts.clauses import (
    AGE,
    CLAUSE,
    COHORT,
    FEMALE_KIN,
    MALE_KIN,
    MAN,
    WOMAN,
    Found,
    born_by_age,
    born_in_cohort,
    in_clause,
)
from mingshi.facts.eras import dynasty_of, long_life, time_told_of, when_alive, years_of_life
from mingshi.facts.forms import fields_before, leading_labels
from mingshi.facts.hints import hints
from mingshi.facts.identity import identity_claims
from mingshi.facts.record import (
    BIRTH,
    DEATH,
    FEMALE,
    IDENTITY,
    MALE,
    ORIGIN,
    SEX,
    Claim,
    Days,
)
from mingshi.facts.subjects import IS, LABEL, SOMEONE_ELSE, own_passages, own_stretch, turns_away
from mingshi.records import Span
from mingshi.text.lexicon import surname_rarity
from mingshi.text.places import narrowest_place
from mingshi.text.sentences import SENTENCE_END

_BEFORE, _AFTER, _REFERRED_BACK_WITHIN = 24, 240, 90
_COMMON_SURNAME_BELOW, _MOST_IDLE_CLAUSES = 8.5, 3
_HONORIFIC = re.compile(
    r" ?(?:(女士|小姐|阿姨|大[妈姐]|老太太?|奶奶)|(老?先生|大[爷叔]|老汉|爷爷)|同志|烈士|老人"
    "|老师|医生|教授|律师)"
)
_CALLED = re.compile(rf"(?:({WOMAN}|{FEMALE_KIN})|({MAN}|{MALE_KIN}))[ :“]?$")
_DESCRIBED = re.compile(
    rf"(?:{AGE}|{COHORT}(?!的?[^\W\d]{{8}})|年[近过逾]([三四五六七八九])[旬十]"
    rf"|([四五六七八九])旬|({dates.IN_PROSE})(?:出?生|次))(的?[^\W\d]{{0,12}})$"
)
_AGES = {
    "[中小]学生|[初高]中生|少[年女]|[男女]童|高中毕业生|(?:[初高].|.年级)[男女学]生": (5, 20),
    "大学生|大[一二三四][男女学新]生": (17, 27),
    "百岁老人": (95, 115),
    r"老[人汉翁伯太]|老太太|退休\w{0,4}": (48, 105),
}
_OF_AN_AGE = re.compile("(?:" + "|".join(f"({words})" for words in _AGES) + ")$")
_NOT_A_DESCRIPTION = re.compile(
    "[和与及同被把向对给找让带看见在说称是了着跟]|(?<![小老名大])将|.的"
)
_NATIVE = re.compile(r"(\w{2,8})籍\w{0,8}$")
# As an object, 她 is seldom the one who was just named.
_PRONOUN = re.compile(r"(?<![^,。;”\n的后于])(她|他)(?![们人俩乡国处])")
_SEXED = re.compile("[,(][男女][,)]|[男女]子|女士|先生|一[名位][男女]")
_THIS_PERSON = re.compile(
    rf"(?:(?<![前的对和与给])这[位名个]|该)[^,。]{{0,12}}?(?:({WOMAN}|[妈奶][妈奶])|({MAN}|[爸爷][爸爷]))"
)
_REFERS_BACK = re.compile(
    rf"(?:{AGE}|({dates.IN_PROSE})(?:出?生|次))的[他她]"
    rf"|(?:(?<![时年])[他她]是?|(?<![前的对和与给])这[位名个]|[,。]老人)(?:今年|现年)?(?:{AGE}(?!的(?:{FEMALE_KIN}|{MALE_KIN}))"
    rf"|(?:生于)?({dates.IN_PROSE})(?:出?生|(?<=年)[,。]))"
)


def mention_claims(
    folded: str, written: str, mention: Span, others: Sequence[Span], date: Days | None
) -> list[Claim]:
    """`others` are the other persons whom the tagger found near the mention."""
    start, end = mention
    then, leading = time_told_of(folded, mention, date), leading_labels(folded, start)
    found = [
        *_before(folded, start, others, then),
        *_after(folded, end, others, then, leading),
        *fields_before(folded, start, leading, then),
        *_referring_back(folded, mention, others, date),
        *when_alive(folded, mention, date),
    ]
    stated = {field for field, *_, sure in found if sure}
    hinted = hints(folded, own_stretch(folded, mention, others), date)
    found += (each for each in hinted if each[0] not in stated)
    return _claims(found, written)


def entry_claims(folded: str, written: str, name: str, column: str) -> list[Claim]:
    """Read a description of any length, which may open with the entry's folded `name`."""
    opening = len(name) if folded.startswith(name) else 0
    found = list(years_of_life(folded, opening)) or list(long_life(folded))
    if opening and (honorific := _HONORIFIC.match(folded, opening)) and honorific.lastindex:
        found.append((SEX, FEMALE if honorific[1] else MALE, *honorific.span(), True))
    for start, end in own_passages(folded, name):
        in_particulars = False
        for clause in CLAUSE.finditer(folded, start, end):
            skipped = len(name) if clause[0].startswith(name) else 0
            said = list(in_clause(folded, clause.start() + skipped, clause.end(), in_particulars))
            in_particulars = any(field == SEX for field, *_ in said)
            found += said
    pronouns = list(_PRONOUN.finditer(folded, 0, 400))
    if len({pronoun[0] for pronoun in pronouns}) == 1:
        found.append((SEX, FEMALE if pronouns[0][0] == "她" else MALE, *pronouns[0].span(), False))
    if not any(field in (BIRTH, DEATH) for field, *_ in found):
        found += dynasty_of(folded)
    return [claim._replace(column=column) for claim in _claims(found, written)]


def _claims(found: Sequence[Found], written: str) -> list[Claim]:
    claims: list[Claim] = []
    for field, value, start, end, sure in found:
        claim = Claim(field, value, written[start:end], (start, end), sure=sure)
        claims += identity_claims(claim) if field == IDENTITY else [claim]
    return claims


def _before(folded: str, start: int, others: Sequence[Span], date: Days | None) -> Iterator[Found]:
    """Read the words that lead up to the name, as in 34岁的女司机."""
    first = max([start - _BEFORE, 0, *(end for _, end in others if end <= start)])
    if called := _CALLED.search(folded, max(first, start - 9), start):
        yield SEX, FEMALE if called[1] else MALE, *called.span(called.lastindex or 0), True
    if (said := _DESCRIBED.search(folded, first, start)) and not _NOT_A_DESCRIPTION.search(said[7]):
        age, or_more, cohort, about, decade, birth, _ = said.groups()
        span = said.start(), said.start(7)
        if age:
            yield BIRTH, born_by_age(age, bool(or_more), date), *span, date is not None
        elif cohort:
            yield BIRTH, born_in_cohort(cohort), *span, True
        elif birth and (born := dates.read_date(said[0])):
            yield BIRTH, born, *span, True
        elif tens := about or decade:
            age = 10 * dates.number(tens)
            yield BIRTH, dates.born_at_age(age - 4, age + 9, date), *span, date is not None
    elif stage := _OF_AN_AGE.search(folded, first, start):
        ages = list(_AGES.values())[(stage.lastindex or 1) - 1]
        yield BIRTH, dates.born_at_age(*ages, date), *stage.span(), False
    if (native := _NATIVE.search(folded, first, start)) and (codes := narrowest_place(native[1])):
        yield ORIGIN, codes, native.start(), native.end(1) + 1, False


def _after(
    folded: str, end: int, others: Sequence[Span], date: Days | None, leading: Sequence[str]
) -> Iterator[Found]:
    """Read the particulars that follow the name, until the text turns to anything else.

    One of the `leading` labels opens the next record of a form.
    """
    if honorific := _HONORIFIC.match(folded, end):
        end = honorific.end()
        if honorific.lastindex:
            yield SEX, FEMALE if honorific[1] else MALE, *honorific.span(honorific.lastindex), True
    yield from years_of_life(folded, end)
    previous, idle, in_particulars, in_a_story = end, 0, False, False
    for clause in CLAUSE.finditer(folded, end, end + _AFTER):
        text, (first, last) = clause[0].strip(), clause.span()
        if SENTENCE_END.search(folded, previous, first) and not LABEL.match(text):
            break
        labelled = LABEL.match(text) or IS.match(text)
        someone = any(first < b and a < last for a, b in others) or _is_a_name(text)
        if text.startswith(("的", *leading)) or (not labelled and (someone or turns_away(text))):
            break
        said = list(in_clause(folded, first, last, in_particulars, date))
        # After 某人撞倒行人, a bare 男 or 65岁 may be anyone's.
        if not in_a_story or text.startswith(("享", "终年", "年仅")):
            yield from said
        in_a_story = in_a_story or (first == end and not said and not labelled and bool(text))
        in_particulars = any(field == SEX for field, *_ in said)
        previous, idle = last, 0 if said else idle + 1
        if idle > _MOST_IDLE_CLAUSES:
            break


def _is_a_name(clause: str) -> bool:
    """The tagger reads only near the mention, and a list of people runs on beyond that."""
    rarity = surname_rarity(clause[:1])
    ordinary = re.search("[族人业民员师生士士历化学中科专盲婚众]$", clause)
    return 2 <= len(clause) <= 3 and rarity < _COMMON_SURNAME_BELOW and not ordinary


def _referring_back(
    folded: str, mention: Span, others: Sequence[Span], date: Days | None
) -> Iterator[Found]:
    """Read 她 and 44岁的他, where nobody else can be meant."""
    start, end = mention
    last = min([end + _REFERRED_BACK_WITHIN, *(first for first, _ in others if first >= end)])
    earlier = (at for _, at in others if at <= start)
    has_rival = any(not SENTENCE_END.search(folded, at, start) for at in earlier)
    if has_rival or _SEXED.search(folded, max(start - 120, 0), max(start - 8, 0)):
        return
    # A word for a relative may itself be what the person is called.
    called = _THIS_PERSON.search(folded, end, last)
    if someone := SOMEONE_ELSE.search(folded, end + 1, last):
        called = called if called and called.start() < someone.start() else None
        last = someone.start()
    if called:
        yield SEX, FEMALE if called[1] else MALE, *called.span(), False
    elif pronoun := _PRONOUN.search(folded, end, last):
        yield SEX, FEMALE if pronoun[0] == "她" else MALE, *pronoun.span(), False
    said = _REFERS_BACK.search(folded, end, end + _REFERRED_BACK_WITHIN)
    if said and said.start() < last:
        age, or_more = said[1] or said[4], said[2] or said[5]
        if born := born_by_age(age, bool(or_more), date) if age else dates.read_date(said[0]):
            yield BIRTH, born, *said.span(), False
