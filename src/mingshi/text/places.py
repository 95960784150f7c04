"""Find countries and Chinese divisions, each with the divisions that it lies in."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from mingshi.text.lexicon import lexicon

_CHINA = "中国"
_NATIONS = """
中国 美国 英国 法国 德国 日本 韩国/南韩 朝鲜/北韩 俄罗斯/苏联/俄国 意大利/义大利 西班牙
葡萄牙 荷兰 比利时 瑞士 瑞典 挪威 丹麦 芬兰 冰岛 爱尔兰 波兰 捷克 匈牙利 奥地利 希腊
土耳其 乌克兰 白俄罗斯 罗马尼亚 保加利亚 塞尔维亚 克罗地亚 斯洛文尼亚 立陶宛 拉脱维亚 加拿大
墨西哥 古巴 巴西 阿根廷 智利 秘鲁 哥伦比亚 乌拉圭 委内瑞拉 巴拉圭 巴拿马 牙买加
澳大利亚/澳洲 新西兰/纽西兰 印度 巴基斯坦 孟加拉 斯里兰卡 尼泊尔 越南 泰国 缅甸 老挝 柬埔寨
马来西亚 新加坡 印度尼西亚/印尼 菲律宾 蒙古国 哈萨克斯坦 乌兹别克斯坦 阿富汗 伊朗 伊拉克
叙利亚 以色列 巴勒斯坦 黎巴嫩 沙特 阿联酋 卡塔尔 埃及 南非 尼日利亚 肯尼亚 埃塞俄比亚 加纳
喀麦隆 摩洛哥 塞内加尔 英国/英格兰/苏格兰/威尔士
"""
_SMALLER_PLACE = re.compile(r"|.*[市县区镇乡村道旗州]")
NATION, PROVINCE, CITY = range(3)


class Place(NamedTuple):
    level: int
    key: str
    weight: float


@cache
def _gazetteer() -> tuple[AhoCorasick, list[list[Place]]]:
    places: dict[str, list[Place]] = {}
    for name, codes in lexicon()["divisions"].items():
        places[name] = [Place(NATION, _CHINA, 1.0)]
        for code in codes:
            share = 1 / len(codes)
            places[name].append(Place(PROVINCE, code[:2], share))
            if code[2:4] != "00":
                places[name].append(Place(CITY, code[:4], share))
            if code[4:] != "00":
                places[name].append(Place(CITY, code, share))
    for names in (nation.split("/") for nation in _NATIONS.split()):
        places.update({name: [Place(NATION, names[0], 1.0)] for name in names})
    return AhoCorasick(list(places), MatchKind.LeftmostLongest), list(places.values())


def find_places(folded: str) -> Iterator[tuple[Place, int, int]]:
    automaton, places = _gazetteer()
    for index, start, end in automaton.find_matches_as_indexes(folded):
        for place in places[index]:
            yield place, start, end


def place_names(folded: str) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """Yield each place's codes, start and end. A code begins with that of each division around it.

    A division has 2, 4 or 6 digits, a foreign country is its name, and China itself has no code.
    """
    automaton, _ = _gazetteer()
    for index, start, end in automaton.find_matches_as_indexes(folded):
        yield _codes(index), start, end


@cache
def _codes(index: int) -> tuple[str, ...]:
    keys = {place.key for place in _gazetteer()[1][index]} - {_CHINA}
    return tuple(sorted(k for k in keys if not any(o != k and o.startswith(k) for o in keys)))


def narrowest_place(folded: str, whole: bool = False) -> tuple[str, ...]:
    """Return the codes that 湖南省岳阳市 may mean. If `whole`, the text must be only a place."""
    named = list(place_names(folded))
    if whole and named and (named[0][1] or not _SMALLER_PLACE.fullmatch(folded, named[-1][2])):
        return ()
    narrowest: tuple[str, ...] = ()
    for codes, _, _ in named:
        inside = tuple(code for code in codes if code.startswith(narrowest or ""))
        narrowest = inside or narrowest
    return narrowest


@lru_cache(maxsize=1 << 14)
def kinship(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[int, bool]:
    """Return how many levels two places share, and whether they then part, at their closest."""
    shared = (
        (
            sum(a[:size] == b[:size] for size in range(2, min(len(a), len(b)) + 1, 2)),
            a.startswith(b) or b.startswith(a),
        )
        for a in first
        for b in second
    )
    levels, nested = max(shared, key=lambda pair: pair[::-1])
    return levels, not nested
