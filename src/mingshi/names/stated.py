"""The other names that prose states: 曾用名王小岚, 绰号“疤脸”, 以“北冕”为笔名, 字子瑜, a.k.a. …"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mingshi.names.shapes import ORGANISATION, SURNAME, names_someone
from mingshi.records import Span
from mingshi.text.fold import fold

Kind = Literal["name", "nickname", "courtesy"]


class Stated(NamedTuple):
    """A name as the text writes it, and the offset of the words that announce it.

    A `courtesy` name (字, 号) may follow the surname. A `nickname` may well be an ordinary word.
    """

    name: str
    span: Span
    kind: Kind
    cue: int


_NAMES = (
    "曾用名|曾用姓名|曾名|又名|亦名|别名|(?<!文)化名|笔名|艺名|原名|本名|真名|(?<!大)学名|初名|谱名|现名|全名|网名|"
    "法名|法号|改名|更名|易名|英文名|中文名|外文名|汉名|又称|亦称|也称|别称|原称|旧称|全称|简称|又译|"
    "亦译|也译|又叫|(?<=用)假名|旧名(?!义)|前称|又作|亦作|(?:身份证|护照|户籍)上?(?:姓名|名字|名)"
)
_NICKNAMES = (
    "绰号|外号|诨名|诨号|花名|昵称|小名|乳名|小字|人称|世称|被叫[作做]|道上被?称|"
    "(?<![频车通轨街知报管跑航渠赛信磁股匝国省县])道号(?![码称召牌])"
)
_COURTESY = "表字|别字|别号|自号|晚号|字|号"
_ENGLISH = (
    r"\b(?:[afn]\.k\.a\.?|aka|fka|(?:also|formerly) known as|alias(?:es)?|"
    r"chinese (?:name|simplified|traditional)|"
    r"(?:simplified|traditional) chinese|chinese(?= ?:))(?![a-z])"
)
_CUE = re.compile(
    rf"(?:(?P<name>{_NAMES})|(?P<nickname>{_NICKNAMES}))(?:[称字]?(?:[前后]?为|是|[叫唤][做作]|叫|作)"
    r"|(?<![本原]名)有|[称字](?=:))?"
    rf"|(?:(?<![\w“])|(?<=\b字\w\w)(?=号))(?:又|一|初|原|改|后改|晚年)?(?P<courtesy>{_COURTESY})(?![称曰为])|{_ENGLISH}"
)
# Scanning raw text for these is far quicker than folding it and trying every cue.
_ANY_CUE = re.compile(
    r"[名字号號称稱译譯叫作kKaAcC](?:(?<=[字译譯叫])|(?<=名)(?<![著知]名)|(?<=[称稱])(?<![职職名]称)|"
    r"(?<=[号號])(?<![\d证證编編件][号號])|(?<=[又亦]作)|(?i:(?<=k)(?:\.?a\b|nown as)|lias|hinese))"
)
_NAME_FIRST = re.compile(
    r"[以用](?:“([^“”]{2,20})”|(\w{2,5}?))"
    rf"(?:(?:为|作为|的|这个|这一)(?:{_NAMES}|{_NICKNAMES})|之名)"
)
_QUOTED = re.compile(r"[“‘\"']([^“”‘’\"'\n]{1,60})[”’\"']")
_LATIN = re.compile(r"[A-Z][A-Za-z'’.-]*(?:,? [A-Z][A-Za-z'’.-]*){0,5}(?![A-Za-z0-9])")
_BARE = re.compile(r"(?:[\w·]|\(\w{2,4}\)(?=\w{0,30}公司)){1,40}")
_LEAD_IN = re.compile(r" ?:? ?")
_NEXT = re.compile(r" ?[、/] ?|[和或及](?=[“‘\"])|(?=[“‘\"])")
_AFTER_NAME = re.compile(
    r"(?<=..)(?:[等的]|在(?=..)|号(?=..)|发表|写作|创作|出版(?!社|集团|有限)|连载|出道|登台|潜逃|外逃|藏匿|"
    r"作案|从事|进行|参加|注册|开设|办理|活动|活跃|走红|成名|闻名|闯荡|担任|出任|出生).*"
)
_NO_NAME = re.compile(
    r"不详|不祥|未知|暂无|没有|待[查考]|失[考载]|无考|[很众较甚]多|^无$|^[\d_]|^(?:本|该)?(?:公司|集团)$|"
    r"^[之其为了在他她称赞]|某|了|自己|之[父母王一]$|"
    r"[出来取源]自|^(?:出道|发表|写作|拍戏)"
)
_LONGEST_LIST, _CUE_REACH = 300, 28
_LONGEST = {"name": 5, "nickname": 4, "courtesy": 4}

_SENTENCE_ENDS = "。;!?\n"
# Words that may stand between the start of a clause and a cue without bringing in anyone else.
_OWN_LEAD_IN = re.compile(
    r"(?:[\d年月日 ]|[他她其曾又也亦后还并即遂故乃才便另现原得被的]|"
    r"以后|之后|后来|随后|开始|正式|起|时|早年|晚年|幼年|"
    r"原先|原来|常用|使用|用过|更改|[有用取]|江湖|圈内|其他|主要|本人|股票|证券)*"
)
# Only people have these, so other words may come first if they name nobody.
_PERSONAL_CUE = re.compile(
    "[以用]|曾用名|化名|假名|笔名|艺名|网名|绰号|外号|诨[名号]|改名|被叫|道上"
)
_SOMEONE_ELSE = re.compile(
    r"(?<!之)(?:父|母(?!校)|妻|兄|弟|姐|妹)|丈夫|夫人|配偶|儿子|女儿|[长次三幼独其生有养][子女]|哥哥|"
    r"同[伙案]|搭档|[朋好男女]友|手下|师从|师承|饰|扮演|"
    r"\b(?:wife|husband|spouse|son|daughter|father|mother|brother|sister|linked to)\b"
)


def stated_names(text: str) -> list[Stated]:
    """Return every other name that the text states, in order, whoever it belongs to."""
    return _stated(text, fold(text)) if _ANY_CUE.search(text) else []


def names_of(name: str, text: str, *, weak: bool = False) -> list[str]:
    """Return the other names that a description states for its own subject.

    The `weak` ones are those too short to point to anyone alone: 子瑜 without 沈, 小名石头, Tom.
    """
    if not _ANY_CUE.search(text):
        return []
    folded, subject = fold(text), fold(name)
    found = []
    for each in _stated(text, folded):
        if not _is_subjects(each, subject, folded):
            continue
        is_short = (
            each.name.isalpha()
            if each.name.isascii()
            else each.kind != "name" and len(each.name) < 3
        )
        if is_short == weak:
            found.append(each.name)
        elif is_short and each.kind == "courtesy" and (surname := SURNAME.match(subject)):
            found.append(name[: surname.end()] + each.name)
    return [each for each in dict.fromkeys(found) if fold(each) != subject]


def _stated(text: str, folded: str) -> list[Stated]:
    stretches = list(_near_cues(text))
    found = [
        Stated(text[slice(*span)], span, "name", match.start())
        for stretch in stretches
        for match in _NAME_FIRST.finditer(folded, *stretch)
        for span in [match.span(1 if match[1] else 2)]
        if not _NO_NAME.search(folded[slice(*span)])
    ]
    for cue in (each for stretch in stretches for each in _CUE.finditer(folded, *stretch)):
        kind: Kind = "courtesy" if cue["courtesy"] else "nickname" if cue["nickname"] else "name"
        found += (
            Stated(text[slice(*span)], span, kind, cue.start())
            for span in _listed(text, folded, cue.end(), kind)
            if span[1] - span[0] > 1 and not _NO_NAME.search(folded[slice(*span)])
        )
    return sorted(found, key=lambda each: each.span)


def _near_cues(text: str) -> Iterator[Span]:
    """Yield the stretches in which a cue may lie, apart from each other."""
    start = end = 0
    for found in _ANY_CUE.finditer(text):
        if found.start() - _CUE_REACH > end:
            yield start, end
            start = found.start() - _CUE_REACH
        end = found.end() + _CUE_REACH
    yield start, end


def _listed(text: str, folded: str, start: int, kind: Kind) -> Iterator[Span]:
    """Yield the names that follow a cue."""
    gap = _LEAD_IN.match(folded, start)
    while gap and gap.end() < start + _LONGEST_LIST:
        if name := _QUOTED.match(folded, gap.end()):
            yield name.span(1)
        elif (name := _LATIN.match(text, gap.end())) and not folded[name.end() :][:1].isalpha():
            yield name.start(), name.start() + len(name[0].rstrip(".'’"))
        elif (name := _BARE.match(folded, gap.end())) and not _CUE.match(folded, gap.end()):
            written = _AFTER_NAME.sub("", name[0])
            if not _could_be_name(written, kind):
                return
            yield name.start(), name.start() + len(written)
            if written != name[0]:
                return
        else:
            return
        gap = _NEXT.match(folded, name.end())


def _could_be_name(written: str, kind: Kind) -> bool:
    """Without quotes, only its length tells a name from a clause that runs on."""
    if kind == "courtesy":
        return written.isalpha() and not written.isascii() and len(written) <= _LONGEST[kind]
    if "·" in written or ORGANISATION.search(written):
        return len(written) <= 30
    return len(written) <= _LONGEST[kind] and not written.isascii()


def _is_subjects(stated: Stated, subject: str, folded: str) -> bool:
    """A relative, a work or an employer that the description names has other names too."""
    reach = folded[max(stated.cue - 200, 0) : stated.cue]
    sentence = reach[max(map(reach.rfind, _SENTENCE_ENDS)) + 1 :].rpartition(subject)[2]
    sentence = sentence.rpartition("本人")[2]
    if _SOMEONE_ELSE.search(sentence):
        return False
    of_organisation = ORGANISATION.search(fold(stated.name)) or folded.startswith(
        "简称", stated.cue
    )
    if of_organisation and len(subject) < 4:
        return False
    is_personal = bool(_PERSONAL_CUE.match(folded, stated.cue))
    if sentence.count("(") > sentence.count(")"):
        before, _, sentence = sentence.rpartition("(")
        if before.strip() and (not is_personal or _brings_in_another(before)):
            return False
    if folded[stated.cue].isascii():
        return True
    *earlier, clause = re.split("[,:、)]| (?!\\d)", sentence)
    if earlier and earlier[-1].endswith("》"):
        return False
    return bool(_OWN_LEAD_IN.fullmatch(clause)) or (is_personal and not _brings_in_another(clause))


def _brings_in_another(words: str) -> bool:
    clause = words.rpartition(",")[2].strip()
    is_marked = clause.endswith(("》", "”")) or "·" in clause or ORGANISATION.search(clause)
    return bool(is_marked or re.search("[与和同跟]", clause)) or names_someone(clause)
