"""Read the claims that belong to one person, and to nobody who stands near them in the text."""

import re
from collections.abc import Iterator, Sequence

from mingshi.facts import dates
from mingshi.facts.clauses import (
    AGE,
    COHORT,
    FEMALE_KIN,
    MALE_KIN,
    MAN,
    WOMAN,
    Found,
    born_by_age,
    born_in_cohort,
    clause_claims,
)
from mingshi.facts.eras import dynasty_of, long_life, time_told_of, when_alive, years_of_life
from mingshi.facts.hints import Stretch, hints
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
from mingshi.records import Span
from mingshi.text.lexicon import surname_rarity
from mingshi.text.places import narrowest_place
from mingshi.text.sentences import SENTENCE, SENTENCE_END
from mingshi.text.wraps import WRAP

_BEFORE, _AFTER, _REFERRED_BACK_WITHIN = 24, 240, 90
_HINTED_WITHIN = 100
_COMMON_SURNAME_BELOW, _MOST_IDLE_CLAUSES = 8.5, 3
# A bracket ends a clause, but not the one around a Hong Kong number's last digit.
_CLAUSE = re.compile(r"(?:\([\da*x]\)|[^,、()。;!?\n|])+")
_SOMEONE_ELSE = re.compile(
    "女士|先生|小姐|"
    rf"{FEMALE_KIN}|{MALE_KIN}|配偶|爱人|父母|子女|孩子|师从|师[父傅承]|徒弟|[同好]友|同[伙案事学]|(?<![省市县区州镇乡])某(?![公单企年月市县区镇村小银医学])"
    "|[被原]告|被?(?:申请|执行|上诉)人|被害人|受害[人者]|证人|嫌疑人|辩护人|代理人|第三人|死者|伤者|另一|一[名位个对]"
)
_TURNS = re.compile(rf"{_SOMEONE_ELSE.pattern}|{SENTENCE_END.pattern}")
_NAME_LABEL = re.compile("姓名[: ]+$")
_FIELD = re.compile(r"(性别|出生\w*|生日|年龄|\w{0,2}身[份分]\w*|证件\w*)[: ]")
_LEADING_FIELDS = re.compile(rf"(?:{_FIELD.pattern}[^,;。\n]{{1,30}}[,;\n ]+)+$")
_IS = re.compile(" ?[是系为]")
_HONORIFIC = re.compile(
    r" ?(?:(女士|小姐|阿姨|大[妈姐]|老太太?|奶奶)|(老?先生|大[爷叔]|老汉|爷爷)|同志|烈士|老人"
    "|老师|医生|教授|律师)"
)
_LABEL = re.compile(
    r"\s*(?:[男女]$|性别|出生|生日|年龄|民族|籍贯|户[籍口]|[现家]?住|(?:公民|居民)?身[份分]|证件"
    "|统一社会|曾用名|[别又化]名|绰号)"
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
    then = time_told_of(folded, mention, date)
    found = [
        *_before(folded, start, others, then),
        *_after(folded, end, others, then, _leading_labels(folded, start)),
        *_fields_before(folded, start, then),
        *_referring_back(folded, mention, others, date),
        *when_alive(folded, mention, date),
    ]
    stated = {field for field, *_, sure in found if sure}
    hinted = hints(folded, _own_stretch(folded, mention, others), date)
    found += (each for each in hinted if each[0] not in stated)
    return _claims(found, written)


def _own_stretch(folded: str, mention: Span, others: Sequence[Span]) -> Stretch:
    start, end = mention
    first = max([start - _BEFORE, 0, *(last for _, last in others if last <= start)])
    first = max([first, *(found.end() for found in _TURNS.finditer(folded, first, start))])
    last = min([end + _HINTED_WITHIN, *(at for at, _ in others if at >= end)])
    if folded.startswith("的", end) and not _LABEL.match(folded, end + 1):
        last = end
    # The 女士 of 梁女士 is no other person.
    turns = (each for each in _SOMEONE_ELSE.finditer(folded, end, last))
    someone = next((each for each in turns if folded[each.start() - 1] != folded[start]), None)
    return Stretch(first, mention, *(someone.span() if someone else (last, last)))


def _leading_labels(folded: str, start: int) -> list[str]:
    """Return the labels that a form puts before 姓名, as its first record shows."""
    if not _NAME_LABEL.search(folded, max(start - 6, 0), start):
        return []
    first = folded.find("姓名")
    leading = _LEADING_FIELDS.search(folded, max(first - _AFTER, 0), first)
    return _FIELD.findall(leading[0]) if leading else []


def _fields_before(folded: str, start: int, date: Days | None) -> Iterator[Found]:
    first, last = max(start - _AFTER, 0), folded.rfind("姓名", 0, start)
    for label in _leading_labels(folded, start):
        at = folded.rfind(label, first, last)
        if at >= 0 and (clause := _CLAUSE.match(folded, at, last)):
            yield from _in_clause(folded, *clause.span(), False, date)


def entry_claims(folded: str, written: str, name: str, column: str) -> list[Claim]:
    """Read a description of any length, which may open with the entry's folded `name`."""
    opening = len(name) if folded.startswith(name) else 0
    found = list(years_of_life(folded, opening)) or list(long_life(folded))
    if opening and (honorific := _HONORIFIC.match(folded, opening)) and honorific.lastindex:
        found.append((SEX, FEMALE if honorific[1] else MALE, *honorific.span(), True))
    for start, end in own_passages(folded, name):
        in_particulars = False
        for clause in _CLAUSE.finditer(folded, start, end):
            skipped = len(name) if clause[0].startswith(name) else 0
            said = list(_in_clause(folded, clause.start() + skipped, clause.end(), in_particulars))
            in_particulars = any(field == SEX for field, *_ in said)
            found += said
    pronouns = list(_PRONOUN.finditer(folded, 0, 400))
    if len({pronoun[0] for pronoun in pronouns}) == 1:
        found.append((SEX, FEMALE if pronouns[0][0] == "她" else MALE, *pronouns[0].span(), False))
    if not any(field in (BIRTH, DEATH) for field, *_ in found):
        found += dynasty_of(folded)
    return [claim._replace(column=column) for claim in _claims(found, written)]


def own_passages(folded: str, name: str) -> Iterator[Span]:
    """Yield each sentence of a description, up to the clause where it turns to someone else."""
    for sentence in SENTENCE.finditer(folded):
        end = sentence.end()
        for clause in _CLAUSE.finditer(folded, *sentence.span()):
            if _turns_away(clause[0].removeprefix(name)):
                end = clause.start()
                break
        if end > sentence.start():
            yield sentence.start(), end


def _turns_away(clause: str) -> bool:
    """是一名教师 and 系张某之妻 still speak of the same person."""
    return not _IS.match(clause) and bool(_SOMEONE_ELSE.search(clause))


def _claims(found: Sequence[Found], written: str) -> list[Claim]:
    claims: list[Claim] = []
    for field, value, start, end, sure in found:
        claim = Claim(field, value, written[start:end], (start, end), sure=sure)
        claims += identity_claims(claim) if field == IDENTITY else [claim]
    return claims


def _in_clause(
    folded: str, start: int, end: int, in_particulars: bool, date: Days | None = None
) -> Iterator[Found]:
    clause = folded[start:end].rstrip(" " + WRAP)
    start += len(clause) - len(clause := clause.lstrip(" :" + WRAP))
    places = [at for at, char in enumerate(clause) if char != WRAP]
    for field, value, first, last, sure in clause_claims(
        clause.replace(WRAP, ""), date, in_particulars
    ):
        yield field, value, start + places[first], start + places[last - 1] + 1, sure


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
    for clause in _CLAUSE.finditer(folded, end, end + _AFTER):
        text, (first, last) = clause[0].strip(), clause.span()
        if SENTENCE_END.search(folded, previous, first) and not _LABEL.match(text):
            break
        labelled = _LABEL.match(text) or _IS.match(text)
        someone = any(first < b and a < last for a, b in others) or _is_a_name(text)
        if text.startswith(("的", *leading)) or (not labelled and (someone or _turns_away(text))):
            break
        said = list(_in_clause(folded, first, last, in_particulars, date))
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
    if someone := _SOMEONE_ELSE.search(folded, end + 1, last):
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
