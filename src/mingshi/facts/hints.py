"""What the text about a person lets one infer: 休完产假, 林男, 年过花甲, a number given later on.

A hint may be someone else's after all, so none but a number is `sure`.
"""

import re
from collections.abc import Iterator

from mingshi.facts import dates, identity
from mingshi.facts.clauses import COHORT, Found, born_in_cohort, number_claims
from mingshi.facts.record import BIRTH, FEMALE, MALE, SEX, Days
from mingshi.facts.subjects import Stretch
from mingshi.text.sentences import SENTENCE

_EVENT = r"\d{2,5}(?:公斤|米)|单打|个人"
_OF_A_SEX = re.compile(
    r"(怀孕|孕肚|身孕|待产|分娩|(?<!陪)产假|坐月子|[是为]\w{0,4}独生?女|嫁[给到入]|女子监狱|姐妹俩"
    r"|(?:当|做|成为|身为|作为)了?(?:妈妈?|母亲|奶奶|外婆|姥姥)|[与和同跟其](?:丈夫|老公|前夫|男友)|其夫(?![人妇妻])"
    rf"|女子(?:{_EVENT}))"
    r"|(陪产假|[是为]\w{0,4}独生?子(?!女)|[迎续]娶|娶[了妻]|兄弟俩|父[子女]俩"
    r"|(?:当|做|成为|身为|作为)了?(?:爸爸?|父亲|爷爷|外公)|[与和同跟其](?:妻子?|老婆|前妻|太太|女友)"
    rf"|男子(?:{_EVENT}))"
)
_ADDRESSED = re.compile(
    r"(女士|小姐|大[姐妈娘]|阿姨|奶奶|老太|姓女|女(?![儿婿友性子]))"
    r"|(先生|大[爷叔哥]|爷爷|老汉|姓男|男(?![友性子]))"
)
_AGES = {
    "幼儿园[大中小]班|小朋友": (2, 13),
    "(?:小学|[读上念])[一二三四五六]年级|[读上念]小学": (5, 14),
    "未满(?:十八|18)周?岁|尚未成年|系未成年人|[读上念][初高][中一二三]": (10, 20),
    "[读上念]大[一二三四]|应届毕业生|刚从\\w{2,12}毕业": (17, 30),
    "而立之年|年届而立": (27, 35),
    "不惑之年|年[近过逾届]不惑": (37, 47),
    "年[近过逾]半百|知天命": (47, 58),
    "花甲": (56, 69),
    "古稀": (66, 80),
    "耄耋": (78, 102),
}
_STAGE = re.compile("|".join(f"({words})" for words in _AGES))
_TENS = "([二三四五六七八九])"
_ROUGH_AGE = re.compile(
    rf"{_TENS}十(?:出头|来岁|好几|大寿|寿辰|华诞)|年[近过逾届]{_TENS}[旬十]"
    r"|(?:今年[才已刚]经?|[现今]年(?=.{2,3}岁)|(?<!未)年满)([一二三四五六七八九]?十[一二三四五六七八九]?|\d\d)(?=[周岁,。了]|正式|退休)"
)
_COHORT = re.compile(rf"{COHORT}”?(?!的?(?:员工|学生|年轻人们|孩子|观众|用户|群体|们))")
_IS_OF_A_COHORT = re.compile(rf"[是,][^,。]{{0,12}}?{COHORT}”?(?!\w)")
_BORN_IN_A_DECADE = re.compile(r"生于(?:上个?|20|二十)世纪([二三四五六七八九](?=十)|[2-9]0)")
_BORN = re.compile(rf"({dates.IN_PROSE})\w{{0,4}}?出生(?!的)")
# What is told of an earlier time gives no age today.
_LOOKS_BACK = re.compile("当[年时]|那[年时]|曾|年前|时候|回忆|时[,就便]")
_NUMBER_OF_ANOTHER = re.compile("姓名|联系|举报|冒用|盗用|借用|伪造|对方|担保|名下")


def hints(folded: str, stretch: Stretch, date: Days | None) -> Iterator[Found]:
    yield from _sex(folded, stretch)
    yield from _age(folded, stretch, date)
    yield from _number(folded, stretch)


def _sex(folded: str, stretch: Stretch) -> Iterator[Found]:
    start, (first, last), end, beyond = stretch
    if found := _OF_A_SEX.search(folded, start, beyond):
        yield SEX, FEMALE if found[1] else MALE, *found.span(), False
    # The tagger may have taken that very 林男 for the next person.
    at = folded.find(folded[first], last, end + 1)
    if at > 0 and not folded[at - 1].isalpha() and (found := _ADDRESSED.match(folded, at + 1)):
        yield SEX, FEMALE if found[1] else MALE, at, found.end(), False


def _age(folded: str, stretch: Stretch, date: Days | None) -> Iterator[Found]:
    start, (first, last), end, _ = stretch
    if found := _BORN.search(folded, last, end):
        if born := dates.read_date(found[1]):
            yield BIRTH, born, *found.span(), False
    elif found := _BORN_IN_A_DECADE.search(folded, last, end):
        decade = dates.number(found[1]) * (1 if found[1].isdecimal() else 10)
        yield BIRTH, dates.years(1900 + decade, 1909 + decade), *found.span(), False
    elif found := _COHORT.search(folded, start, first) or _IS_OF_A_COHORT.match(folded, last):
        yield BIRTH, born_in_cohort(found[1]), *found.span(), False
    elif folded.startswith("同学", last) and not folded.startswith(("们", "会"), last + 2):
        yield BIRTH, dates.born_at_age(5, 30, date), last, last + 2, False
    elif found := _ROUGH_AGE.search(folded, start, end) or _STAGE.search(folded, start, end):
        youngest, oldest = _ages(found)
        born = dates.born_at_age(youngest, oldest, date)
        is_past = _LOOKS_BACK.search(folded, start, found.end() + 2)
        yield BIRTH, (0, born[1]) if is_past else born, *found.span(), False


def _ages(found: re.Match[str]) -> tuple[int, int]:
    group = found.lastindex or 1
    if found.re is _STAGE:
        return list(_AGES.values())[group - 1]
    age = dates.number(found[group])
    return (age, age) if group == 3 else (10 * age - 4, 10 * age + 9)


def _number(folded: str, stretch: Stretch) -> Iterator[Found]:
    """A notice may give the number some sentences after the name."""
    last = stretch.mention[1]
    label = identity.LABEL.search(folded, last, stretch.end)
    if not label or _NUMBER_OF_ANOTHER.search(folded, last, label.start()):
        return
    at = label.start()
    rest_of_sentence = SENTENCE.findall(folded, at, at + 45)[0]
    for field, value, start, end, sure in number_claims(rest_of_sentence):
        yield field, value, at + start, at + end, sure
