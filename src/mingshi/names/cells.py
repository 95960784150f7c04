"""What the name and alias cells of a list hold: 王建平先生*, WANG, Jianping (王建平), 甲、乙."""

import re
from typing import NamedTuple

from mingshi.names.shapes import (
    HAN,
    LATIN_NAME,
    LATIN_WORDS,
    SURNAME,
    has_common_surname,
    is_organisation,
    is_proper_noun,
    looks_like_person,
)
from mingshi.names.stated import stated_names
from mingshi.text.fold import CHINESE, INVISIBLE, fold


class Listed(NamedTuple):
    """One bearer in a name cell. `note` is what describes them there, such as 演员."""

    name: str
    aliases: tuple[str, ...] = ()
    note: str = ""
    sex: str = ""


_UNSEEN = dict.fromkeys(map(ord, INVISIBLE))
_SEXES = dict.fromkeys(("先生", "mr"), "男") | dict.fromkeys(
    ("女士", "小姐", "mrs", "ms", "miss"), "女"
)
_TITLES = (
    "博士|教授|院士|律[师師]|[医醫][生师師]|老[师師]|太平[绅紳]士|[议議][员員]|"
    "副?(?:董事[长長]?|[总總]?[经經]理|[总總][裁监監]|主[任席]|[书書][记記]|[局部处處市县縣院校行厂廠][长長])"
)
_PARTIES = "被告人?|原告人?|被[执執]行人|[当當]事人|(?:犯罪)?嫌疑人|罪犯"
# Most cells are just a short name, or a firm's.
_PLAIN = re.compile(rf"[{HAN}]{{1,3}}|(?!.*公司.)[{HAN}]+公司")
_HONORIFIC = re.compile(rf"(.{{2,}}?)\s*(先生|女士|小姐|同志|{_TITLES}|等(?:\w{{1,3}}人)?)")
_TITLE_FIRST = re.compile(rf"({_TITLES}|{_PARTIES})[\s:：]*(.{{2,}})")
_DESCRIBED = re.compile(
    rf"([^\s,，(（]+)(?:\s*[,，(（]\s*|\s+(?=[男女]\b|\d{{4}}|[A-Z]{{6}}|\S+(?:{_TITLES})$))(.+)"
)
_LATIN_HONORIFIC = re.compile(r"(Mrs?|MRS?|Ms|Miss|Dr|Prof)(?:\.\s*|\s+)(\S+,?\s+\S.*)")
_SIGNS = "*＊※†‡#＃△▲☆★◆◇○●¹²³⁴-⁹①-⑳"
_FOOTNOTE = rf"[{_SIGNS}]|[\[［(（][注註]?\d{{1,2}}[\]］)）]|[\[［(（][注註][\]］)）]"
# *ST岚业 is a stock's name, and 王** a masked one.
_MARKS = re.compile(
    rf"^(?:[{_SIGNS}]+(?![Ss][Tt])|\d{{1,4}}[.．、)）](?!\d)|[(（]\d{{1,4}}[)）])\s*"
    rf"|(?<=[^{_SIGNS}]{{2}})(?:\s*(?:{_FOOTNOTE})){{1,4}}(?=$|[\s(（、，/])"
)
_QUALIFIED = re.compile(r"(.*\S)\s*[(（\[［【]([^()（）\[\]［］【】]+)[)）\]］】]", re.DOTALL)
_LABEL = re.compile(r"(?i)^(?:姓\s*名|名[称稱]|name)\s*[:：]\s*(?=\S)")
# An encoding that lacks the name's middle dot saves a question mark in its place.
_LOST_DOT = re.compile(rf"(?<=[{HAN}]{{2}})\?(?=[{HAN}]{{2}})")
_WRAPPED = re.compile(r"[“「【\"']([^“”「」【】\"']+)[”」】\"']?")
_BRACKET = re.compile("[(（]")
_LEGAL_FORM = re.compile(r"(?:有限|普通|特殊普通)合[伙夥]")
_CHINESE_NAME = rf"[{HAN}][{HAN}·•・‧.．()（）\u3000 ]*[{HAN})）]"
_TWO_SCRIPTS = (
    re.compile(rf"(?P<zh>{_CHINESE_NAME})[\s,，:：—-]*(?P<latin>{LATIN_WORDS})"),
    re.compile(rf"(?P<zh>{_CHINESE_NAME})\s+(?P<latin>[A-Z][a-z]{{3,}})"),
    re.compile(rf"(?P<latin>{LATIN_WORDS})[\s,，:：—-]*(?P<zh>{_CHINESE_NAME})"),
)
_OUTSIDE_BRACKETS = r"(?![^(（]{0,200}[)）])"
_BETWEEN_NAMES = re.compile(
    rf"\s*(?:[、，;；|｜／\n]|(?<![A-Z])/|/(?![A-Z]\b)|,(?=\s*[{HAN}])){_OUTSIDE_BRACKETS}\s*"
)
_BETWEEN_PEOPLE = re.compile(r"\s*&\s*|\s+|(?<=\w\w)[和及与與](?=\w\w)")
_BETWEEN_ALIASES = re.compile(rf"[、，;；|｜/／\n]{_OUTSIDE_BRACKETS}")
_QUOTED_ITEMS = re.compile(r"(?<=['\"”]),\s*(?=['\"“])")
_COMPANY_ENDING = re.compile(r"(?i)(?:ltd|limited|inc|llc|l\.?p|plc|corp|co|jr|sr)\.?")
_NO_ALIAS = {"", "无", "無", "暂无", "不详", "-", "--", "—", "na", "null", "none", "nan"}
_QUOTES = "'\"“”「」"
_PAUSES = " \u3000\n，,；;"
_LONGEST_CELL = 300


def read_name_cell(cell: str) -> list[Listed]:
    """Return each bearer that the cell names: one as a rule, and none if it is blank."""
    if _PLAIN.fullmatch(cell):
        return [Listed(cell)]
    cell = _LOST_DOT.sub("·", _LABEL.sub("", cell.translate(_UNSEEN).strip()))
    if len(cell) > _LONGEST_CELL:
        pieces = filter(None, map(str.strip, re.split("[、，;；\n]", cell)))
        return [Listed(piece) for piece in dict.fromkeys(pieces)]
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
        looks_like_person(name) or LATIN_NAME.fullmatch(name) or is_organisation(name)
        for name in names
    )


def _several(cell: str) -> list[str]:
    """An institution's own name may hold a 、, and a long one may be wrapped within its cell."""
    pieces = [piece for piece in _BETWEEN_NAMES.split(_MARKS.sub("", cell)) if piece]
    if len(pieces) < 2:
        words = _BETWEEN_PEOPLE.split("".join(pieces))
        are_people = words[1:] and all(
            has_common_surname(each) and _could_be_name(each) for each in words
        )
        return words if are_people else pieces
    names = [_one_name(piece).name for piece in pieces]
    is_strict = is_organisation(names[-1]) or not CHINESE.search(cell)
    return pieces if all(map(looks_like_name if is_strict else _could_be_name, names)) else [cell]


def _could_be_name(text: str) -> bool:
    """Tell a further name from what may follow one: a title, a date, JP."""
    if not CHINESE.search(text):
        return bool(LATIN_NAME.fullmatch(text)) or (text.isalpha() and text.istitle())
    is_named = has_common_surname(text) or is_organisation(text) or is_proper_noun(text)
    return is_named and not _HONORIFIC.fullmatch(f"某某{text}") and not stated_names(text)


def _are_one(first: str, second: str, cell: str) -> bool:
    """王建平/WANG Jianping and 王建平/王小岚 are one person, and 王建平、王小岚 two."""
    if bool(CHINESE.search(first)) != bool(CHINESE.search(second)) or fold(first) == fold(second):
        return True
    return any(sign in cell for sign in "/／") and first[0] == second[0] and len(first) < 5


def _joined(first: Listed, second: Listed) -> Listed:
    if not CHINESE.search(first.name):
        first, second = second, first
    aliases = (*first.aliases, second.name, *second.aliases)
    return Listed(first.name, aliases, _notes(first.note, second.note), first.sex or second.sex)


def _one_name(text: str) -> Listed:
    text = _MARKS.sub("", text.strip()).rstrip(_PAUSES + "。")
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1].strip()
    if qualified := _QUALIFIED.fullmatch(text):
        return _qualified(_one_name(qualified[1]), qualified[2].strip(), text)
    for stated in stated_names(text)[:1]:
        if looks_like_person(own := text[: stated.cue].rstrip(_PAUSES)):
            return Listed(own, note=text[stated.cue :])
    for pattern in _TWO_SCRIPTS:
        if both := pattern.fullmatch(text):
            return _joined(_one_name(both["zh"]), _one_name(both["latin"]))
    if titled := _LATIN_HONORIFIC.fullmatch(text):
        return Listed(titled[2], sex=_SEXES.get(titled[1].lower(), ""))
    return _without_titles(text)


def _without_titles(text: str) -> Listed:
    if (titled := _HONORIFIC.fullmatch(text)) and looks_like_person(
        (own := _one_name(titled[1])).name
    ):
        post = titled[2] if re.fullmatch(_TITLES, titled[2]) else ""
        return own._replace(note=_notes(own.note, post), sex=_SEXES.get(titled[2], own.sex))
    if (titled := _TITLE_FIRST.fullmatch(text)) and has_common_surname(titled[2]):
        return Listed(titled[2], note=titled[1])
    if (described := _DESCRIBED.fullmatch(text)) and not is_organisation(text):
        own = _one_name(described[1])
        if looks_like_person(own.name):
            return own._replace(note=_notes(own.note, described[2]))
    # A staff list tells namesakes apart as 张伟1 and 张伟2.
    if text[-1:].isdigit() and has_common_surname(text[:-1].strip()):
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
    if note.startswith("原") and is_organisation(note) and is_organisation(listed.name):
        listed = listed._replace(aliases=(*listed.aliases, note[1:].lstrip("名称为：:")))
    is_name = LATIN_NAME.fullmatch(note) or all(
        looks_like_person(each)
        and is_proper_noun(each)
        and (each[2:] or each[0] == listed.name[:1])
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
        or is_proper_noun(each)
        or (len(each) > 2 and has_common_surname(each))
        for each in names
    )
    return names if are_names and not stated_names(note) else []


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
