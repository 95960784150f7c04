"""Decide whether anything around a weak spelling points to one of the many who could bear it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import rjieba
from numpy.typing import NDArray

from mingshi.names.finding.usage import trade_words
from mingshi.names.firms import short_forms
from mingshi.names.registered import LEGAL_FORM
from mingshi.records import Entry, Span
from mingshi.text.fold import fold, to_codes
from mingshi.text.terms import COMMONEST, commonness, commonness_of, gram_keys

_TEXT_READ, _DESCRIPTION_READ = 200, 400
_BESIDE, _AFTER, _EARLIER, _OPENING = 30, 50, 200, 120
_SLOTS = 65_521
_WEIGHED = 12
_FORM_CHANCE = 0.02
_CLAUSE = re.compile(r"(?s:.*)[,。;!?\n]")
_FIRM = re.compile(
    rf"(?:^|[^\w()]|[任系为是于]|创[办立]了?|加[入盟])"
    rf"((?:(?![任系为是于])[\w()]){{2,24}}?(?:{LEGAL_FORM}|公司|集团(?![\w(]{{0,8}}公司)))"
)
_FIRM_CELL = re.compile(rf":([\w()]{{2,30}}?(?:{LEGAL_FORM}))")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[年./-] ?(\d\d?)(?!\d)|(\d\d)\d\d(?!\d))")
_IDENTITY = re.compile(r"(?<![\d*])\d{3}[\d*]{14}[\dx*](?![\d*])")
_BORN = re.compile(
    r"((?:19|20)\d\d)[年./-](\d\d?)[月./-]?(?:\d\d?日?)?出?生|生于((?:19|20)\d\d)年(\d\d?)"
)
TITLE = re.compile(
    "副?(?:董事长|总经理|总裁|总监|书记|主席|主任|经理|教授|院士|教练|秘书长|理事长|执行长|检察长|"
    "[省市县区镇乡村部厅局处科所院校厂矿行会社队馆站司署]长|董秘)|独立董事|董事|监事|委员|议员|律师|医[生师]|老板|"
    "创[始办]人|法定代表人|实际控制人"
)
_KNOWN_DIGITS = 8
_RARE_PHRASE, _PHRASE = 12, 5


class Person(NamedTuple):
    """The key of a listed name, and the start of what the list says of its bearer."""

    key: str
    description: str


def gist(entry: Entry) -> str:
    columns = "".join([f";{header}:{value}" for header, value in entry.columns])
    return (entry.text[:_TEXT_READ] + columns)[:_DESCRIPTION_READ]


class Surroundings(NamedTuple):
    """The clause up to a spelling, what follows it, and the earlier text that may name a firm."""

    before: str
    after: str
    earlier: str
    title: str

    @staticmethod
    def of(folded: str, span: Span, title: str = "") -> "Surroundings":
        start, end = span
        first = max(start - _BESIDE, 0)
        first = clause.end() if (clause := _CLAUSE.match(folded, first, start)) else first
        before, after = folded[first:start], re.split("[。\n]", folded[end : end + _AFTER])[0]
        earlier = f"{folded[: min(_OPENING, start)]}\n{folded[max(start - _EARLIER, 0) : start]}"
        if not title:
            beside = (each for each in TITLE.finditer(before) if each.end() > len(before) - 2)
            title = found[0] if (found := next(beside, None)) else ""
        return Surroundings(before, after, earlier, title)


class Crowd:
    """The listed people who could bear one weak spelling, such as all those surnamed 王."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people

    @cached_property
    def _bigrams(self) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        texts = [f"{person.description}\n\n" for person in self._people]
        keys = gram_keys(to_codes(fold("".join(texts))).astype(np.int64), 2)
        return (keys % _SLOTS).astype(np.uint16), np.cumsum([0, *map(len, texts[:-1])])

    def pointed_to(self, around: Surroundings, pattern: re.Pattern[str]) -> list[str]:
        """Return the keys, among those that fit the pattern, to which the most points."""
        points: dict[str, int] = {}
        weighed = 0
        for person in map(self._people.__getitem__, self._likeliest(around)):
            if pattern.fullmatch(person.key):
                found = _points(fold(person.description), around)
                points[person.key] = max(found, points.get(person.key, 0))
                if (weighed := weighed + 1) == _WEIGHED:
                    break
        most = max(points.values(), default=0)
        return sorted(key for key, found in points.items() if found == most and found)

    def _likeliest(self, around: Surroundings) -> Sequence[int]:
        """Rank by the rarity of the bigrams that a description shares with the surroundings."""
        if len(self._people) <= _WEIGHED:
            return range(len(self._people))
        weights = np.zeros(_SLOTS, dtype=np.int32)
        for text, times in ((around.earlier, 1), (f"{around.before}\n{around.after}", 3)):
            keys = gram_keys(to_codes(text).astype(np.int64), 2)
            rarity = COMMONEST - commonness(keys).astype(np.int32)
            weights[keys % _SLOTS] = times * rarity**2
        bigrams, starts = self._bigrams
        scores = np.add.reduceat(weights.take(bigrams), starts)
        order: list[int] = np.argsort(-scores, kind="stable")[: 20 * _WEIGHED].tolist()
        return order


def shares_words(description: str, around: Surroundings) -> int:
    """Count the description's words in the spelling's clause, and a third of those near it."""
    words = {word for word in rjieba.cut(fold(description)) if len(word) > 1 and word.isalpha()}
    beside = sum(word in around.before for word in words)
    return beside + sum(word in around.earlier or word in around.after for word in words) // 3


def _points(description: str, around: Surroundings) -> int:
    """An employer counts if it stands beside the spelling, or if the title there is the entry's."""
    if _has_number(description, around.after):
        return 8
    own = around.title and re.search(f"(?<!副){around.title}(?![长会])", description)
    has_title = bool(own) or (
        around.title == "总" and bool(re.search("总[经裁监]|董事长", description))
    )
    forms = _employer_forms(description)
    beside = around.before + re.sub(r"^,?(?:[(系为是]|.?任)(.*)|.*", r"\n\1", around.after)
    is_employed = any(form in beside for form in forms) or _shares_a_phrase(description, beside)
    if not is_employed and has_title and not _names_an_employer(around.before):
        is_employed = any(form in around.earlier for form in forms)
    return is_employed * (2 + has_title) + 4 * _has_birth(description, around.after)


@lru_cache(maxsize=1 << 12)
def _employer_forms(description: str) -> tuple[str, ...]:
    names = _FIRM_CELL.findall(description) or _FIRM.findall(description)
    return tuple(
        form
        for name in names[:3]
        for form, chance in short_forms(name).items()
        if chance >= _FORM_CHANCE and form[:2] not in trade_words()
        if len(form) > 2 or commonness_of(form) < _RARE_PHRASE
    )


def _names_an_employer(before: str) -> bool:
    return bool(re.search(rf"{LEGAL_FORM}|\w\w(?:银行|证券|大学|医院|局)", before))


def _shares_a_phrase(description: str, beside: str) -> bool:
    """Whether both have some words that are more than a title and a trade: 禾岭镇党委, 文化部."""
    for start in range(len(beside) - 2):
        end = start + 2
        while end < len(beside) and beside[start : end + 1] in description:
            end += 1
        is_new = start == 0 or beside[start - 1 : end] not in description
        if end - start > 2 and is_new and _is_telling(re.sub(LEGAL_FORM, " ", beside[start:end])):
            return True
    return False


@lru_cache(maxsize=1 << 12)
def _is_telling(phrase: str) -> bool:
    if re.fullmatch(r"\w{2,}(?:大学|学院|医院|[部厅局署])\w*|\w{2,}[市县区镇乡村]\w{2,}", phrase):
        return not re.search("事业部|总部|[内外全干]部|上市|城市|[地社园]区", phrase)
    own = re.sub(r"公司|集团|股份|[\W\d]", " ", TITLE.sub(" ", phrase))
    bigrams = [part[at : at + 2] for part in own.split() for at in range(len(part) - 1)]
    if len(phrase) < _PHRASE or not bigrams or bigrams[0] in trade_words():
        return False
    return len(bigrams) >= _PHRASE or commonness_of(bigrams[0]) < _RARE_PHRASE


def _has_birth(description: str, after: str) -> bool:
    if not (born := _BORN.search(after)):
        return False
    year, month = born[1] or born[3], int(born[2] or born[4])
    dates = [(each[0], int(each[1] or each[2])) for each in _DATE.findall(description)]
    dates += [(n[6:10], int(n[10:12])) for n in _IDENTITY.findall(description) if n[:12].isdigit()]
    return (year, month) in dates


def _has_number(description: str, after: str) -> bool:
    for written in _IDENTITY.findall(after):
        for listed in _IDENTITY.findall(description):
            known = [a == b for a, b in zip(written, listed, strict=True) if "*" not in (a, b)]
            if all(known) and len(known) >= _KNOWN_DIGITS:
                return True
    return False
