"""Whether a few characters, with no context, have the shape of a name."""

import re

from mingshi.text.fold import CHINESE, fold
from mingshi.text.lexicon import lexicon, surname_rarity

HAN = CHINESE.pattern[1:-1]
COMPOUND_SURNAMES = (
    "欧阳|司马|诸葛|上官|司徒|东方|皇甫|尉迟|公孙|令狐|慕容|夏侯|长孙|宇文|端木|南宫|独孤|轩辕|闻人|"
    "澹台|淳于|太史|申屠|钟离|司空|呼延|赫连|濮阳|完颜|耶律|拓跋|西门|鲜于"
)
SURNAME = re.compile(f"{COMPOUND_SURNAMES}|.")
ORGANISATION = re.compile(
    r"(?:公司|集团|企业|事务所|合作社|基金会|中心|"
    r"大学|学院|学校|学堂|中学|医院|银行|研究[所院]|委员会|协会|[厂局])$"
)
_LATIN_WORD = r"[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ'’.&-]*"
LATIN_WORDS = rf"{_LATIN_WORD}(?:(?:, ?| +)(?:{_LATIN_WORD}|&|\({_LATIN_WORD}\)))+"
LATIN_NAME = re.compile(rf"(?=[A-Z]\S*\s.*[A-Z]|[A-Z]+,? [a-z]){LATIN_WORDS}")
_CHINESE_NAME = re.compile(f"[{HAN}·]{{2,20}}")
# The 150 or so surnames that nearly everyone has.
_COMMON_SURNAME = 7.2


def surname(key: str) -> str:
    found = SURNAME.match(key)
    return found[0] if found else ""


def given_name(key: str) -> str:
    return key[len(surname(key)) :]


def looks_like_person(text: str) -> bool:
    folded = fold(text).replace(" ", "")
    if not _CHINESE_NAME.fullmatch(folded):
        return False
    size = len(surname(folded))
    is_known = size > 1 or folded[0] in lexicon()["surnames"]
    return "·" in folded or (is_known and 0 < len(folded) - size <= 2)


def has_common_surname(text: str) -> bool:
    if not looks_like_person(text) or text[0] in "小大阿":  # The table counts 小王 and 阿明 too.
        return False
    return surname_rarity(fold(text[0])) < _COMMON_SURNAME


def is_organisation(text: str) -> bool:
    return len(text) > 3 and bool(ORGANISATION.search(fold(text)))


def is_proper_noun(text: str) -> bool:
    """董事 and 黄冈 start with a surname too, but the dictionary knows them as something else."""
    if not _CHINESE_NAME.fullmatch(folded := fold(text)) or folded.startswith("曾用"):
        return False
    words = _tagged(folded, guess=False)
    is_unknown = all(len(word) == 1 for word, _ in words)
    return "·" in folded or is_unknown or words[0][1][:2] in ("nr", "nz")


def names_someone(folded: str) -> bool:
    """Whether a phrase has a personal name in it."""
    return any(tag.startswith("nr") and looks_like_person(word) for word, tag in _tagged(folded))


def _tagged(folded: str, *, guess: bool = True) -> list[tuple[str, str]]:
    import rjieba  # Slow to load, and most lists never need it.

    return list(rjieba.tag(folded, guess))
