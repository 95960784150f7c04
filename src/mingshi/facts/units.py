"""Take a chain of organisational units apart: its place, and the words that tell it from others."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import rjieba

from mingshi.facts.dates import number
from mingshi.text.places import narrowest_place, place_names
from mingshi.text.terms import COMMONEST, commonness_of

_FILLER = re.compile(
    r"股份|有限|责任|中国共产党|^中共|^国立|(?<=^[市县])府$|(?<=委)员会|人民(?=政府|法院|检察院|医院)|[()“”《》·\-]"
    r"|(?<=..)(?:控股|集团)(?=$|股份|有限|公司|\))|(?<=..)(?<!分)总?公司$"
)
_CLASS = re.compile(
    r"(?:[分支](?:公司|行|局|院|校|所|会|队)|大学|学院|医院|银行|研究[院所]|中心|协会|学校|[中小]学|办公[室厅]|政府|俱乐部"
    r"|事务所|公司|集团|实验室|[大中总]队|[局部委院所校厂队社会处科室站厅署行司系办府团馆台村镇乡])$"
)
_IDLE = re.compile("[和与及驻省市县区州的第]|中国|国家|全国|中华|管理|附属")
_ORDINAL = re.compile(
    r"第([一二三四五六七八九十\d]{1,4})|([一二三四五六七八九十]{1,3}|\d{1,3})(?=[中小院局厂所队医建航])"
)
_NATIONS = {
    "大不列颠及北爱尔兰联合王国": "英国",
    "美利坚合众国": "美国",
    "法兰西共和国": "法国",
    "德意志联邦共和国": "德国",
    "大韩民国": "韩国",
    "中华人民共和国": "中国",
}
_FORMAL = re.compile("|".join([*_NATIONS, "(?:联邦|民主|人民)*共和国|特命全权"]))


def _usual(formal: re.Match[str]) -> str:
    return _NATIONS.get(formal[0], "")


class Word(NamedTuple):
    """`start` counts in the chain's text. A rarer word has more `weight`, from 0 to 1."""

    text: str
    start: int
    unit: int
    weight: float
    is_place: bool


class Chain(NamedTuple):
    """`units` are without legal forms, and `text` joins them. `kinds` are their class words."""

    text: str
    units: tuple[str, ...]
    kinds: tuple[str, ...]
    words: tuple[Word, ...]
    place: tuple[str, ...]
    ordinals: frozenset[int]
    letters: frozenset[str]


@lru_cache(maxsize=1 << 14)
def parse(units: tuple[str, ...], title: str = "") -> Chain:
    """The title counts only where the units are just a place, as in 中国 and 驻英大使."""
    plain = [_FILLER.sub("", _FORMAL.sub(_usual, unit)) or unit for unit in units]
    kinds = [found[0] if (found := _CLASS.search(unit, 1)) else "" for unit in plain]
    words: list[Word] = []
    at = 0
    for index, (unit, kind) in enumerate(zip(plain, kinds, strict=True)):
        words += _words(unit.removesuffix(kind), at, index)
        at += len(unit)
    if len(title) > 2 and all(word.is_place for word in words) and not any(kinds):
        return parse((*units[:-1], units[-1] + title.removeprefix("副")[:-1]))
    text = "".join(plain)
    places = [word.text for word in words if word.is_place]
    # A branch is known by its own place, not by that in its parent's name.
    last = max((word.unit for word in words if word.is_place), default=0)
    own = narrowest_place(" ".join(w.text for w in words if w.is_place and w.unit == last))
    around = narrowest_place(" ".join(places))
    return Chain(
        text,
        tuple(plain),
        tuple(kinds),
        tuple(words),
        around if set(around) & set(own) else own,
        frozenset(number(found[1] or found[2]) for found in _ORDINAL.finditer(text)),
        frozenset("".join(word.text for word in words)),
    )


def _words(core: str, offset: int, unit: int) -> Iterator[Word]:
    at = 0
    for codes, start, end in place_names(core):
        # Many a brand is also a county's short name.
        if codes and (end - start > 2 or len(codes[0]) < 6 or codes[0][:2] in "11 12 31 50"):
            yield from _plain_words(core[at:start], offset + at, unit)
            name = core[start:end].rstrip("省市县区") if end - start > 2 else core[start:end]
            yield Word(name, offset + start, unit, _weight(name), True)
            at = end
    yield from _plain_words(core[at:], offset + at, unit)


def _plain_words(text: str, offset: int, unit: int) -> Iterator[Word]:
    words: list[str] = []
    for word in rjieba.cut(text) if text else ():
        if words and len(word) == len(words[-1]) == 1 and not _IDLE.search(words[-1] + word):
            words[-1] += word
        elif len(word) > 3 and not word.isascii():
            words += re.findall("[和与及]|.{3}$|..|.", word)
        else:
            words.append(word)
    for word in words:
        if not _IDLE.fullmatch(word):
            yield Word(word, offset, unit, _weight(word), False)
        offset += len(word)


@lru_cache(maxsize=1 << 14)
def _weight(word: str) -> float:
    return 0.3 if len(word) == 1 else 1 - 0.8 * commonness_of(word) / COMMONEST
