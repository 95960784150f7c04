"""The claims in one clause that is known to be about a person. All text here is folded."""

import re
from collections.abc import Iterator
from typing import Any

from mingshi.facts import dates, identity
from mingshi.facts.record import (
    BIRTH,
    DEATH,
    ETHNICITY,
    FEMALE,
    IDENTITY,
    MALE,
    ORIGIN,
    SEX,
    Days,
)
from mingshi.text.places import narrowest_place
from mingshi.text.wraps import WRAP

# A field, its value, where the text says so, and whether that is sure.
Found = tuple[str, Any, int, int, bool]

# A bracket ends a clause, but not the one around a Hong Kong number's last digit.
CLAUSE = re.compile(r"(?:\([\da*x]\)|[^,、()。;!?\n|])+")
FEMALE_KIN = (
    "妻子?|夫人|太太|老婆|遗孀|母亲|[其之岳祖继养生慈先亡]母|妈妈|女儿|[其之长次幼独侄孙养甥]女"
    "|姐姐|妹妹|[其之胞堂表][姐妹]|女朋?友|情妇|嫂子|儿媳妇?|媳妇|婆婆|奶奶|外婆|姥姥|姑[姑妈]|姨妈"
)
MALE_KIN = (
    "丈夫|[其之前姐妹]夫|老公|父亲|[其之岳祖继养生伯叔慈先亡]父|爸爸|儿子|[其之长次幼独侄孙养]子(?![公女])"
    "|哥哥|弟弟|[其之胞堂表][兄哥弟]|男朋?友|女婿|公公|爷爷|外公|叔叔|舅舅|外甥(?!女)"
)
# The word for a person, but not a sport or a trade that serves one sex: 女排主教练 may be a man.
_CALLED = (
    r"(?:[子性]|(?![排足篮单双团队装鞋儿婿友神校科厕子])[^\W\d的和与及在被将对]{0,6}"
    "[人员师生手主长家者星警商工理东板犯民客户播记裁官将监事孩童士演纪机医部嫌])"
)
WOMAN = (
    rf"(?<![男子妇儿])女{_CALLED}|妇[女人]|姑娘|大[妈姐娘婶]|阿姨|老太太?|少女"
    "|[村农孕产主]妇|老板娘|绣娘|影后|宝妈|女被告"
)
MAN = rf"男(?!女){_CALLED}|小伙子?|小哥|大[爷叔哥]|老[汉翁伯]|老先生|老爷子|汉子|影帝|男被告"
_COUNT = r"(?<![\d.])(\d{1,3}|(?:[一二三四五六七八九]?十|[廿卅])[一二三四五六七八九]?)"
AGE = rf"{_COUNT} ?(多|余)?[周虚]?岁(?![时那起开以至到])"
COHORT = r"(?<!\d)([05-9][05])后"
_ETHNIC_GROUP = re.compile(
    "(汉|壮|回|满|苗|彝|藏|侗|瑶|白|黎|傣|畲|羌|佤|水|土|京|怒|蒙古|维吾尔|土家|布依|朝鲜|哈尼"
    "|哈萨克|傈僳|仡佬|东乡|拉祜|纳西|仫佬|锡伯|柯尔克孜|达斡尔|景颇|毛南|撒拉|布朗|塔吉克"
    "|阿昌|普米|鄂温克|俄罗斯|裕固|鄂伦春)族"
)
_SEX = re.compile(r"(?:(?<!\S)|性别[:为系 ]*)([男女])性?(?!\S)")
_IS_A = re.compile(
    rf"(?:[是系为]|(?=[^\W\d]{{2,12}}$))[^\W的]{{0,10}}?(?:({WOMAN})|({MAN}))$"
    rf"|[是系为]\w{{0,12}}?(?:({FEMALE_KIN})|({MALE_KIN}))$"
    r"|\w{0,4}?(?:(女子)|(男子))\w{1,6}(?:运动员|选手|球员)$"
)
_AGE = re.compile(
    rf"(?<!\S)(?:(?:今|现|[享终]|时)?年[仅龄]?[:为已 ]*|已经?|享寿|刚满|是\w{{0,5}}?)?{AGE}"
    r"(?![^\s的了])"
    r"|年龄[:为 ]*(\d\d)"
)
_BORN = re.compile(
    rf"(?<!\S)[^\W\d]{{0,4}}?({dates.IN_PROSE}|\d{{4}}(?:\d{{4}})?) ?"
    r"(?:(?:[于在]\w{2,12})?(?:出生(?!的\w)|生(?=$|[\s于在人]))|(?<=年)次)"
    r"|(?:生于|出生(?:日期|年份|年月日?|时间)?|生日)[:为 ]*"
    rf"({dates.IN_PROSE}|\d{{4}}(?:\d\d){{0,2}})"
)
_DIES = (
    "逝世|去世|病逝|辞世|离世|过世|病故|牺牲|就义|遇难|殉职|身亡|死亡|已故|卒|伏法"
    "|[被遭]?(?:执行死刑|处决|枪决)"
)
_DIED = re.compile(
    rf"^(?:已?于|因病于?)?({dates.IN_PROSE})[\d时分:]*"
    rf"(?:因\S{{1,12}}?|[在于]\S{{2,12}}?)?(?:因病|不幸|英勇|壮烈|已)?(?:{_DIES})"
    rf"|(?:卒|殁|{_DIES})(?:于|日期|时间)[: ]*({dates.IN_PROSE})"
)
_ORIGIN = re.compile(
    r"(?:籍贯|祖籍|原籍|设籍|户[籍口](?:所在)?地?址?|出?生[于地在]|家住|住[址所]地?|^[现暂居租]?住)"
    r"[:为系在于 ]*([^\d\s]{2,20})"
    r"|(?<!\S)[系是为]?([^\d\s]{2,14})[人籍][氏士]?(?!\S)"
)
_NUMBER = re.compile(identity.IN_PROSE)
_LAST_DIGITS = re.compile(r"身[份分]证号?码?(?:尾[号数]|[后末]四位)[:为是]?(\d{3}[\dx])(?!\d)")
_OTHER_NUMBER = re.compile("[账卡案单编]号|账户|电话")
_BARE_DATE = re.compile(rf" *({dates.IN_PROSE}) *")
# A row of a table, pasted as text.
_DATE_IN_A_ROW = re.compile(rf"(?<!\S)[男女] +({dates.IN_PROSE})(?!\S)")


def in_clause(
    folded: str, start: int, end: int, in_particulars: bool, date: Days | None = None
) -> Iterator[Found]:
    clause = folded[start:end].rstrip(" " + WRAP)
    start += len(clause) - len(clause := clause.lstrip(" :" + WRAP))
    places = [at for at, char in enumerate(clause) if char != WRAP]
    for field, value, first, last, sure in _claims(clause.replace(WRAP, ""), date, in_particulars):
        yield field, value, start + places[first], start + places[last - 1] + 1, sure


def _claims(clause: str, date: Days | None, in_particulars: bool) -> Iterator[Found]:
    """`in_particulars` says that the clause goes on from a sex, so that a bare date is a birth."""
    if found := _SEX.search(clause):
        yield SEX, FEMALE if found[1] == "女" else MALE, *found.span(), True
    elif found := _IS_A.match(clause):
        group = found.lastindex or 0
        yield SEX, MALE if group % 2 == 0 else FEMALE, *found.span(group), True
    yield from _birth(clause, date, in_particulars)
    if (found := _DIED.search(clause)) and (died := dates.read_date(found[found.lastindex or 0])):
        yield DEATH, died, *found.span(), True
    if "族" in clause and (found := _ETHNIC_GROUP.search(clause)) and "自治" not in clause:
        yield ETHNICITY, found[1], *found.span(), False
    if found := _ORIGIN.search(clause):
        place = found[found.lastindex or 0]
        if codes := narrowest_place(place, whole=found.lastindex == 2):
            yield ORIGIN, codes, *found.span(), False
    yield from number_claims(clause)


def number_claims(clause: str) -> Iterator[Found]:
    if found := _LAST_DIGITS.search(clause):
        yield IDENTITY, found[1].rjust(18, identity.UNKNOWN), *found.span(), True
    elif found := _NUMBER.search(clause):
        unlabelled = len(found[0]) == 18 and not _OTHER_NUMBER.search(clause, 0, found.start())
        if unlabelled or identity.LABEL.search(clause):
            yield IDENTITY, found[0], *found.span(), True


def _birth(clause: str, date: Days | None, in_particulars: bool) -> Iterator[Found]:
    bare = _BARE_DATE.fullmatch(clause) if in_particulars else None
    if found := _BORN.search(clause) or bare or _DATE_IN_A_ROW.search(clause):
        written = clause[found.start(found.lastindex or 0) : found.end()]
        if born := dates.read_date(written):
            start = found.start() if found.lastindex == 2 else found.start(1)
            yield BIRTH, born, start, found.end(), True
    elif found := re.fullmatch(COHORT, clause):
        yield BIRTH, born_in_cohort(found[1]), *found.span(), True
    elif found := _AGE.search(clause):
        born = born_by_age(found[1] or found[3], bool(found[2]), date)
        if found[0][0] in "时终享":  # That age may have been reached long ago.
            yield BIRTH, (0, born[1]), *found.span(), True
        else:
            yield BIRTH, born, *found.span(), date is not None


def born_by_age(written: str, or_more: bool, date: Days | None) -> Days:
    age = dates.number(written)
    return dates.born_at_age(age, age + 9 * or_more, date)


def born_in_cohort(digits: str) -> Days:
    """90后 is a decade, and 95后 half of one."""
    year = int(digits) + (1900 if digits[0] != "0" else 2000)
    return dates.years(year, year + (4 if digits[1] == "5" else 9))


def ethnic_group(folded: str) -> str | None:
    found = _ETHNIC_GROUP.match(folded.strip() + "族")
    return found[1] if found else None
