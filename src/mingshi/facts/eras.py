"""Read when someone lived: from their years, a dynasty, a reign, or the time of what they did."""

import re
from collections.abc import Iterator

from mingshi.facts import dates
from mingshi.facts.clauses import (
    Found,
)
from mingshi.facts.record import (
    ALIVE,
    BIRTH,
    DEATH,
    Days,
)
from mingshi.records import Span
from mingshi.text.fold import fold
from mingshi.text.sentences import SENTENCE_END

_ACTS = re.compile(r"[^,。\n]{0,14}?(?:表示|告诉|采访|出席|主持|致辞|亮相|发布会|介绍[,:说])")
_OF_THE_PRESENT = re.compile(
    "[昨今][天日晚晨早年]|[本上][周月]|目前|告诉记者|[他她]表示|直播|扫码|手机|网上|电商"
)
# With any of these nearby, a story of today may well be about the dead.
_REMEMBERS = re.compile(
    "纪念|诞辰|[逝去过辞离]世|生前|[遗故旧][居作物孀体产像址愿]|缅怀|已故|[墓碑祠祭悼]|后[人代裔]|追[忆思授]"
    "|烈士|当年|曾|周年|先[生辈贤]|[笔名]下|《|[雕塑铜画]像|[饰扮]演|故事|事迹|精神|展[览出]"
)
_REMEMBERED_WITHIN = 120
_DID_IN = re.compile(
    r"(?:烈士|,[^。\d]{0,24}|[,于在]|诉称,其)?((?:19|20)\d\d)年[\d月日]*+(?!代|出?生)"
)
_SENTENCE_REACH = 60
_THIS_YEAR = re.compile("[今现]年")
_EVENT_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)年[\d月日]*+(?!出?生)")
_RECENT_YEAR = re.compile(r"(?<!\d)(20\d\d)年")
_LATELY = re.compile("[昨今][天日晚晨早]|[近日]日|日前")
_THAT_YEAR = re.compile(
    r"(?<!\d)(?<![生建立办创始]于)(1[0-8]\d\d|19[0-7]\d|(?<=[元(])\d{3}|一[〇零一二三四五六七八九]{3})年(?!代?[出建成创])"
)
_REIGNS = {
    "贞观|永徽|开元|天宝|贞元|元和|庆历|熙宁|元丰|宣和|绍兴|淳熙|至元|至正": (618, 1368),
    "洪武|永乐|宣德|正统|成化|弘治|正德|嘉靖|隆庆|万历|天启|崇祯": (1368, 1644),
    "顺治|康熙|雍正|乾隆|嘉庆|道光|咸丰|同治|光绪|宣统": (1644, 1911),
    "大正|昭和": (1912, 1945),
}
_REIGN = re.compile(
    "|".join(f"({fold(names)})(?:年间|[元一二三四五六七八九十]+年)" for names in _REIGNS)
)
_REPUBLIC = re.compile(
    r"民国(?:初年|年间|时期|(?:[一二三]?十)?[元一二三四五六七八九]?年|[1-3]?\d年)"
)
_ERA = re.compile(r"(?:[汉晋隋唐宋元明清][代朝]|[南北]宋|[东西][汉晋])(?:(?!研究|史)\w){0,5}$")
_REIGNED = re.compile("即位|登基|称帝|年间")
_DYNASTIES = {
    "先秦|春秋时|战国时|秦朝|[东西]汉|汉[代朝]|三国时": (-700, 280),
    "[东西]晋|南北朝|[南北]朝|隋[代朝]|唐[代朝]|五代(?:十国|时期)": (265, 979),
    "[南北]宋|宋[代朝]|元[代朝末]": (960, 1368),
    "明[代朝末]": (1368, 1680),
    "清[代朝末]|晚清": (1644, 1940),
}
_DYNASTY = re.compile(
    r"(?:^|[,。、) ])(?:[是为]|中国)*(?:" + "|".join(f"({names})" for names in _DYNASTIES) + ")"
)
_OF_TODAY = re.compile(
    r"研究|学者|专家|教授|饰演|主演|当代|现代|收藏|传承|传人|公司|(?:19[5-9]|20\d)\d"
)
_OPENING_TRADE = re.compile(r"\w{1,18}[员家师人手者](?=\()")
_LIFE = re.compile(
    rf"[^\W\d]{{0,5}}? ?\([^()\d]{{0,30}}?({dates.IN_PROSE}|\d{{3,4}}年?) ?[-—~至]+ ?"
    rf"({dates.IN_PROSE}|\d{{3,4}}年?)?[^()\d]{{0,12}}\)"
)


def time_told_of(folded: str, mention: Span, date: Days | None) -> Days | None:
    """An age in a sentence about an earlier year may be of that year, or of today."""
    first, last = _sentence(folded, mention)
    if not date or _THIS_YEAR.search(folded, first, last):
        return date
    years = (int(found[1]) for found in _EVENT_YEAR.finditer(folded, first, last))
    return min([date[0], *(dates.days(year)[0] for year in years)]), date[1]


def _sentence(folded: str, mention: Span) -> Span:
    start, end = mention
    first = max(start - _SENTENCE_REACH, 0)
    first = max([first, *(stop.end() for stop in SENTENCE_END.finditer(folded, first, start))])
    stop = SENTENCE_END.search(folded, end, end + _SENTENCE_REACH)
    return first, stop.start() if stop else end + _SENTENCE_REACH


def when_alive(folded: str, mention: Span, date: Days | None) -> Iterator[Found]:
    start, end = mention
    first, last = _sentence(folded, mention)
    # 于乾隆年间 after the name says when too, but 研究乾隆年间 does not.
    told = end + 10 if folded.startswith(("于", "在"), end) else start
    if reign := _REIGN.search(folded, first, told):
        span = list(_REIGNS.values())[(reign.lastindex or 1) - 1]
        yield ALIVE, dates.years(*span), *reign.span(), False
    elif republic := _REPUBLIC.search(folded, first, told):
        yield ALIVE, dates.years(1912, 1949), *republic.span(), False
    elif (era := _ERA.search(folded, max(start - 8, first), start)) or (
        era := _REIGNED.match(folded, end)
    ):
        yield ALIVE, dates.years(-700, 1911), *era.span(), False
    elif year := _THAT_YEAR.search(folded, first, told):
        yield ALIVE, dates.days(dates.number(year[1])), *year.span(), False
    elif year := _DID_IN.match(folded, end):
        yield ALIVE, dates.days(int(year[1])), *year.span(1), False
    elif now := _ACTS.match(folded, end) or _LATELY.search(folded, first, end + 10):
        yield ALIVE, date or dates.UNDATED, *now.span(), False
    else:
        yield from _in_a_story_of_today(folded, (first, last), start, date)


def _in_a_story_of_today(
    folded: str, sentence: Span, start: int, date: Days | None
) -> Iterator[Found]:
    first, last = sentence
    found = _RECENT_YEAR.search(folded, first, start)
    found = found or _OF_THE_PRESENT.search(folded, first, last + 30)
    near = max(first - _REMEMBERED_WITHIN, 0), last + _REMEMBERED_WITHIN
    if found and not _REMEMBERS.search(folded, *near):
        then = dates.days(int(found[1])) if found.lastindex else date or dates.UNDATED
        yield ALIVE, then, *found.span(), False


def years_of_life(folded: str, after_name: int) -> Iterator[Found]:
    """Read (1931—2009), which is a life only right after the name."""
    found = _LIFE.match(folded, after_name, after_name + 90)
    if not found or found[0][0] not in " (":
        return
    born, died = (_old_date(part) if part else None for part in found.groups())
    # A few years are a term of office.
    if born and (not died or dates.gap(born, died) >= 15):
        yield BIRTH, born, *found.span(1), True
        if died:
            yield DEATH, died, *found.span(2), True


def long_life(folded: str) -> Iterator[Found]:
    """Read 评弹演员(1925—1998) in a description's first clause. No term of office is so long."""
    trade = _OPENING_TRADE.match(folded)
    found = list(years_of_life(folded, trade.end())) if trade else []
    if len(found) == 2 and dates.gap(found[0][1], found[1][1]) >= 45:
        yield from found


def _old_date(written: str) -> Days | None:
    year = written.removesuffix("年")
    return dates.days(int(year)) if year.isdecimal() else dates.read_date(written)


def dynasty_of(folded: str) -> Iterator[Found]:
    found = _DYNASTY.search(folded, 0, 60)
    if found and found.lastindex and not _OF_TODAY.search(folded, 0, 100):
        era = list(_DYNASTIES.values())[found.lastindex - 1]
        yield DEATH, dates.years(*era), *found.span(found.lastindex), False
