"""What the name and alias cells of a list hold: 王建平先生*, WANG, Jianping (王建平), 甲、乙."""

import re
from typing import NamedTuple

from mingshi.names.stated import ORGANISATION, SURNAME, stated_names
from mingshi.text.fold import CHINESE, INVISIBLE, fold
from mingshi.text.lexicon import lexicon


class Listed(NamedTuple):
    """One bearer in a name cell. `note` is what describes them there, such as 演员."""

    name: str
    aliases: tuple[str, ...] = ()
    note: str = ""
    sex: str = ""


_HAN = CHINESE.pattern[1:-1]
_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))
_SEXES = {
    "先生": "男",
    "女士": "女",
    "小姐": "女",
    "mr": "男",
    "mrs": "女",
    "ms": "女",
    "miss": "女",
}
_HONORIFICS = "先生|女士|小姐|同志|博士|教授|院士|律[师師]|[医醫][生师師]|老[师師]"
_PLAIN = re.compile(rf"[{_HAN}·]+(?<!{_HONORIFICS.replace('|', ')(?<!')})")
_HONORIFIC = re.compile(rf"(.{{2,}}?)\s*({_HONORIFICS})")
_LATIN_HONORIFIC = re.compile(r"(Mrs?|MRS?|Ms|Miss|Dr|Prof)(?:\.\s*|\s+)(\S+,?\s+\S.*)")
_SIGNS = "*＊※†‡#＃△▲☆★◆◇○●¹²³⁴-⁹①-⑳"
_FOOTNOTE = rf"[{_SIGNS}]|[\[［(（][注註]?\d{{1,2}}[\]］)）]|[\[［(（][注註][\]］)）]"
# *ST岚业 is a stock's name, and 王** a masked one.
_MARKS = re.compile(
    rf"^(?:[{_SIGNS}]+(?![Ss][Tt])|\d{{1,4}}[.．、)）](?!\d)|[(（]\d{{1,4}}[)）])\s*"
    rf"|(?<=[^{_SIGNS}]{{2}})(?:\s*(?:{_FOOTNOTE})){{1,4}}(?=$|[\s(（、，/])"
)
_QUALIFIED = re.compile(r"(.*\S)\s*[(（\[［【]([^()（）\[\]［］【】]+)[)）\]］】]", re.DOTALL)
_BRACKET = re.compile("[(（]")
_LEGAL_FORM = re.compile(r"(?:有限|普通|特殊普通)合[伙夥]")
_LATIN_WORD = r"[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ'’.&-]*"
_LATIN_WORDS = rf"{_LATIN_WORD}(?:(?:, ?| +|(?<=[a-z]),)(?:{_LATIN_WORD}|&|\({_LATIN_WORD}\)))+"
_LATIN_NAME = re.compile(rf"(?=[A-Z]\S*\s.*[A-Z]|[A-Z]+,? [a-z]){_LATIN_WORDS}")
_CHINESE_NAME = rf"[{_HAN}][{_HAN}·•・‧.．()（）\u3000 ]*[{_HAN})）]"
_TWO_SCRIPTS = (
    re.compile(rf"(?P<zh>{_CHINESE_NAME})[\s,，:：—-]*(?P<latin>{_LATIN_WORDS})"),
    re.compile(rf"(?P<zh>{_CHINESE_NAME})\s+(?P<latin>[A-Z][a-z]{{3,}})"),
    re.compile(rf"(?P<latin>{_LATIN_WORDS})[\s,，:：—-]*(?P<zh>{_CHINESE_NAME})"),
)
_OUTSIDE_BRACKETS = r"(?![^(（]{0,200}[)）])"
_BETWEEN_NAMES = re.compile(
    rf"\s*(?:[、，;；|｜／\n]|(?<![A-Z])/|/(?![A-Z]\b)|,(?=\s*[{_HAN}])){_OUTSIDE_BRACKETS}\s*"
)
_BETWEEN_ALIASES = re.compile(rf"[、，;；|｜/／\n]{_OUTSIDE_BRACKETS}")
_QUOTED_ITEMS = re.compile(r"(?<=['\"”]),\s*(?=['\"“])")
_COMPANY_ENDING = re.compile(r"(?i)(?:ltd|limited|inc|llc|l\.?p|plc|corp|co|jr|sr)\.?")
_NO_ALIAS = {"", "无", "無", "暂无", "不详", "-", "--", "—", "na", "null", "none", "nan"}
# The 150 or so surnames that nearly everyone has.
_COMMON_SURNAME = 7.2
_QUOTES = "'\"“”「」"
_PAUSES = " \u3000\n，,；;"
_LONGEST_CELL = 500


def read_name_cell(cell: str) -> list[Listed]:
    """Return each bearer that the cell names: one as a rule, and none if it is blank."""
    if _PLAIN.fullmatch(cell):
        return [Listed(cell)]
    cell = cell.translate(_UNSEEN).strip()
    if len(cell) > _LONGEST_CELL:
        return [Listed(each) for each in _several(cell)]
    bearers: list[Listed] = []
    for listed in filter(lambda each: each.name, map(_one_name, _several(cell))):
        if bearers and _are_one(bearers[-1].name, listed.name, cell):
            listed = _joined(bearers.pop(), listed)
        bearers.append(listed)
    return bearers


def split_aliases(cell: str) -> tuple[str, ...]:
    """Spaces part Chinese names, and a comma parts whole names, but not Wang from Jianping."""
    text = cell.translate(_UNSEEN).replace("N/A", "").strip()
    if text.startswith("[") and text.endswith("]"):  # pandas saves a list as ['a', 'b'].
        text = _QUOTED_ITEMS.sub(";", text[1:-1])
    aliases = (
        alias
        for part in _BETWEEN_ALIASES.split(text)
        for piece in _at_commas(part.strip().strip(_QUOTES))
        for written in _without_brackets(piece.strip().strip(_QUOTES))
        for alias in _at_spaces(written)
    )
    return tuple(dict.fromkeys(each for each in aliases if each.lower() not in _NO_ALIAS))


def looks_like_name(text: str) -> bool:
    """Whether the text could stand in a list of people and organisations."""
    text = text.strip()
    if not 1 < len(text) < 60:
        return False
    names = [listed.name for listed in read_name_cell(text)]
    return bool(names) and all(
        looks_like_person(name) or _LATIN_NAME.fullmatch(name) or is_organisation(name)
        for name in names
    )


def looks_like_person(text: str) -> bool:
    folded = fold(text).replace(" ", "")
    if not re.fullmatch(f"[{_HAN}·]{{2,20}}", folded):
        return False
    surname = SURNAME.match(folded)
    size = surname.end() if surname else 1
    is_known = size > 1 or folded[0] in lexicon()["surnames"]
    return "·" in folded or (is_known and 0 < len(folded) - size <= 2)


def is_organisation(text: str) -> bool:
    return len(text) > 3 and bool(ORGANISATION.search(fold(text)))


def _several(cell: str) -> list[str]:
    """An institution's own name may hold a 、, and a long one may be wrapped within its cell."""
    pieces = [piece for piece in _BETWEEN_NAMES.split(_MARKS.sub("", cell)) if piece]
    if len(pieces) < 2:
        words = "".join(pieces).split()
        is_list = len(words) > 1 and all(_has_common_surname(word) for word in words)
        return words if is_list else pieces
    if any(each.cue == 0 for each in stated_names(pieces[1])):
        return [cell]
    names = [_one_name(piece).name for piece in pieces]
    if is_organisation(names[-1]) or not CHINESE.search(cell):
        are_whole = all(looks_like_name(name) for name in names)
    else:
        are_whole = all(len(name) > 1 for name in names)
    return pieces if are_whole else [cell]


def _has_common_surname(word: str) -> bool:
    if word[0] in "小大阿":  # The table counts 小王 and 阿明 too.
        return False
    rarity = lexicon()["surnames"].get(fold(word[0]), _COMMON_SURNAME)
    return (
        rarity < _COMMON_SURNAME and looks_like_person(word) and not _HONORIFIC.match(f"某某{word}")
    )


def _are_one(first: str, second: str, cell: str) -> bool:
    """王建平/WANG Jianping and 王建平/王小岚 are one person, and 王建平、王小岚 two."""
    if bool(CHINESE.search(first)) != bool(CHINESE.search(second)):
        return True
    return any(sign in cell for sign in "/／") and first[0] == second[0] and len(first) < 5


def _joined(first: Listed, second: Listed) -> Listed:
    if not CHINESE.search(first.name):
        first, second = second, first
    aliases = (*first.aliases, second.name, *second.aliases)
    return Listed(first.name, aliases, _notes(first.note, second.note), first.sex or second.sex)


def _one_name(text: str) -> Listed:
    text = _MARKS.sub("", text.strip())
    if len(text) > _LONGEST_CELL:
        return Listed(text)
    if qualified := _QUALIFIED.fullmatch(text):
        return _qualified(_one_name(qualified[1]), qualified[2].strip(), text)
    if (stated := stated_names(text)) and looks_like_person(
        own := text[: stated[0].cue].rstrip(_PAUSES)
    ):
        return Listed(own, note=text[stated[0].cue :])
    for pattern in _TWO_SCRIPTS:
        if both := pattern.fullmatch(text):
            return _joined(_one_name(both["zh"]), _one_name(both["latin"]))
    if titled := _LATIN_HONORIFIC.fullmatch(text):
        return Listed(titled[2], sex=_SEXES.get(titled[1].lower(), ""))
    if (titled := _HONORIFIC.fullmatch(text)) and looks_like_person(titled[1]):
        is_post = titled[2] not in (*_SEXES, "同志")
        return Listed(titled[1], note=titled[2] if is_post else "", sex=_SEXES.get(titled[2], ""))
    # A staff list tells namesakes apart as 张伟1 and 张伟2.
    if text[-1:].isdigit() and looks_like_person(text[:-1]) and _is_persons_name(text[:-1]):
        return Listed(text[:-1].strip())
    return Listed(text)


def _qualified(listed: Listed, note: str, whole: str) -> Listed:
    """Brackets hold a description, another name, or the Chinese of a name in letters."""
    if _LEGAL_FORM.fullmatch(note):
        return (
            Listed(whole) if _BRACKET.search(listed.name) else Listed(listed.name, (whole,), note)
        )
    if not CHINESE.search(listed.name) and (chinese := _chinese_names(note)):
        return _joined(Listed(chinese[0], tuple(chinese[1:])), listed)
    is_name = _LATIN_NAME.fullmatch(note) or all(
        _is_persons_name(each) and (len(each) > 2 or each[0] == listed.name[0])
        for each in note.split("、")
    )
    aliases = (*listed.aliases, *(split_aliases(note) if is_name else ()))
    return listed._replace(aliases=aliases, note=_notes(listed.note, note))


def _chinese_names(note: str) -> list[str]:
    """Return the names in the brackets after a name in letters: 王建平 or 华为, but not 演员."""
    if stated := [each.name for each in stated_names(note) if note[each.cue] in "CcSsTt中"]:
        return list(filter(CHINESE.search, stated))
    names = [each for each in split_aliases(note) if CHINESE.search(each)]
    are_names = all(
        is_organisation(each)
        or _is_proper_noun(each)
        or (len(each) > 2 and _has_common_surname(each))
        for each in names
    )
    return names if are_names and not stated_names(note) else []


def _is_persons_name(text: str) -> bool:
    """董事 and 黄冈 start with a surname too, but the dictionary knows them as something else."""
    return looks_like_person(text) and not text.startswith("曾用") and _is_proper_noun(text)


def _is_proper_noun(text: str) -> bool:
    import rjieba  # Slow to load, and most lists never need it.

    words = rjieba.tag(fold(text), False)
    is_unknown = all(len(word) == 1 for word, _ in words)
    return len(text) > 1 and ("·" in fold(text) or is_unknown or words[0][1][:2] in ("nr", "nz"))


def _notes(*notes: str) -> str:
    return "；".join(filter(None, notes))


def _without_brackets(alias: str) -> tuple[str, ...]:
    """Take 王小岚（曾用名） and 王小岚 WANG Xiaolan apart. 东坡先生 is an alias as it stands."""
    if len(alias) > _LONGEST_CELL or not any(
        each.fullmatch(alias) for each in (_QUALIFIED, *_TWO_SCRIPTS)
    ):
        return (alias,)
    listed = _one_name(alias)
    return (listed.name, *listed.aliases)


def _at_commas(text: str) -> list[str]:
    pieces: list[str] = []
    for piece in text.split(","):
        last = pieces[-1].strip() if pieces else ""
        is_surname = last.isascii() and last.isalpha() and piece.isascii() and piece.strip()
        if is_surname or (last and _COMPANY_ENDING.fullmatch(piece.strip())):
            pieces[-1] += f",{piece}"
        else:
            pieces.append(piece)
    return pieces


def _at_spaces(text: str) -> list[str]:
    """王　刚 and 欧阳 娜娜 are padded, and stay whole."""
    words = text.split()
    are_names = all(len(word) > 1 and CHINESE.search(word) for word in words)
    return words if words and are_names and not SURNAME.fullmatch(fold(words[0])) else [text]
