"""Build the table of the characters and the surnames that each spelling stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import product

import pypinyin
import ToJyutping

from mingshi.names.latin.sounds import CANTONESE, CUSTOMARY, PINYIN, TAIWANESE
from mingshi.names.shapes import COMPOUND_SURNAMES
from mingshi.text.fold import fold
from mingshi.text.lexicon import lexicon
from training.latin import systems
from training.latin.dictionary import headwords

Readings = dict[str, set[str]]
# A further reading counts if this share of the dictionary's words with the character have it.
_USUAL = 0.12
# Where a surname's own reading is not the dictionary's only one, or is missing from it.
_SURNAME_READINGS = (
    "曾zeng 单shan 解xie 仇qiu 区ou 查zha 朴piao 乐yue 乐le 覃qin 覃tan 盖ge 盖gai"
    " 缪miao 翟zhai 翟di 种chong 员yun 召shao 都du 宓mi"
    " 隗wei 隗kui 秘bi 折she 繁po 郇huan 郇xun 肖xiao 沈shen 叶ye"
)
_COMPOUND_READINGS = {"尉迟": "yu chi", "长孙": "zhang sun", "澹台": "tan tai"}
_NO_SYLLABLE = re.compile("[^aeiouv]*")


def characters() -> list[str]:
    """Return GB 2312's and Big5's characters, and any other that the dictionary has."""
    known = {char for each in headwords() for char in each.word}
    return [
        char
        for char in map(chr, range(0x3400, 0xA000))
        if char in known or char.encode("gb2312", "ignore") or char.encode("big5", "ignore")
    ]


def mandarin() -> Readings:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, syllables, _ in headwords():
        for char, syllable in zip(word, syllables, strict=False):
            counts[char][syllable] += len(word) == len(syllables)
    readings: Readings = defaultdict(set)
    for char in characters():
        usual = counts[fold(char)]
        readings[fold(char)] |= {
            *pypinyin.lazy_pinyin(char, errors="ignore"),
            *(each for each, count in usual.items() if count > _USUAL * usual.total()),
        }
    return {
        char: {each for each in found if each.isascii() and not _NO_SYLLABLE.fullmatch(each)}
        for char, found in readings.items()
    }


def jyutping() -> Readings:
    readings: Readings = defaultdict(set)
    for char in characters():
        candidates = ToJyutping.get_jyutping_candidates(char)[0][1][:3]
        readings[fold(char)] |= {each[:-1] for each in candidates if " " not in each}
    return readings


def surname_readings(usual: Readings) -> dict[str, set[tuple[str, ...]]]:
    own: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for word, syllables, senses in headwords():
        if len(word) < 3 and any(re.match(r"(two-character )?surname [A-Z]", s) for s in senses):
            own[word].add(tuple(syllables))
    stated = defaultdict(set)
    for each in _SURNAME_READINGS.split():
        stated[each[0]].add((each[1:],))
    compound = {name: {tuple(said.split())} for name, said in _COMPOUND_READINGS.items()}
    # The lexicon's rarer surnames include the first characters of foreign names.
    listed = [*filter(usual.get, lexicon()["surnames"]), *COMPOUND_SURNAMES.split("|")]
    return {name: set(product(*map(usual.get, name))) for name in listed} | own | stated | compound


def build() -> dict[str, dict[str, dict[str, str]]]:
    readings, southern = mandarin(), jyutping()
    syllables = set().union(*readings.values())

    def taiwanese(syllable: str) -> set[str]:
        # Tongyong's si is pinyin's xi, but hardly anyone who writes si means that.
        others = systems.tongyong(syllable) | systems.romatzyh(syllable)
        return systems.wade_giles(syllable) | (others - (syllables - {syllable}))

    surnames = surname_readings(readings)
    in_cantonese = {name: set(product(*(southern[c] for c in name))) for name in surnames}
    rules = (
        (PINYIN, systems.pinyin, readings, surnames),
        (TAIWANESE, taiwanese, readings, surnames),
        (CANTONESE, systems.cantonese, southern, in_cantonese),
    )
    return {
        "characters": {
            system: _by_spelling({c: {(s,) for s in said} for c, said in chars.items()}, spell, "")
            for system, spell, chars, _ in rules
        },
        "surnames": {system: _by_spelling(names, spell, " ") for system, spell, _, names in rules}
        | {CUSTOMARY: {key: " ".join(names) for key, names in systems.CUSTOMARY_SURNAMES.items()}},
    }


def _by_spelling(
    readings: dict[str, set[tuple[str, ...]]], spell: Callable[[str], set[str]], separator: str
) -> dict[str, str]:
    found = defaultdict(set)
    for written, said in readings.items():
        for syllables in said:
            for spelling in product(*map(spell, syllables)):
                found["".join(spelling)].add(written)
    return {spelling: separator.join(sorted(found[spelling])) for spelling in sorted(found)}
