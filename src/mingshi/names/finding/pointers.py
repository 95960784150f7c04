"""Decide whether anything around a weak spelling points to one of the many who could bear it."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import rjieba
from ahocorasick_rs import AhoCorasick, Implementation
from numpy.typing import NDArray

from mingshi.names.finding.titles import INSIDER, TITLE
from mingshi.names.finding.usage import trade_words
from mingshi.names.firms import short_forms
from mingshi.names.institutions import abbreviations
from mingshi.names.registered import LEGAL_FORM
from mingshi.records import Entry, Span
from mingshi.text.fold import to_codes
from mingshi.text.terms import COMMONEST, commonness, commonness_of, gram_keys

_DEFINING, _TEXT_READ, _DESCRIPTION_READ = 70, 200, 400
_BESIDE, _AFTER, _EARLIER, _OPENING = 40, 50, 200, 120
_SLOTS = 1_048_573
_WEIGHED, _SMALL_CROWD = 8, 32
_FORM_CHANCE = 0.005
_KNOWN_DIGITS = 8
_RARE_PHRASE, _PHRASE = 12, 4
# What each pointer counts for. Only those who have the most are sighted.
_IN_THE_TEXT, _TITLE, _EMPLOYER, _BIRTH, _NUMBER = 1, 1, 3, 6, 12

_CLAUSE = re.compile(r"(?s:.*)[,。;!?\n]")
_SENTENCE = re.compile(r"[^。\n]*")
_APPOSITION = re.compile(r",?(?:[(系为是]|.?任)(.*)")
_FIRM = re.compile(
    r"(?:^|[^\w()]|[任系为是于]|创[办立]了?|加[入盟])((?:(?![任系为是于])[\w()]){2,24}?"
    rf"(?:{LEGAL_FORM}|公司|集团(?![\w()]{{0,8}}公司)))"
)
_BODY = re.compile(
    r"(?:^|\W|[任系为是于])"
    r"((?:(?![任系为是于])\w){2,20}?(?:[大中小]学|学院|[医法]院|检察院|委员会|[厅局]))"
)
_FIRM_CELL = re.compile(rf"(?<=[:;])([\w()]{{2,30}}?(?:{LEGAL_FORM}))(?=;|$)")
_BRAND_CELL = re.compile(r"(?:单位|公司|机构):(\w{2,4})(?=;|$)")
_AN_EMPLOYER = re.compile(rf"{LEGAL_FORM}|\w\w(?:银行|证券|大学|医院|局)")
_PUBLIC_BODY = re.compile(r"\w{2,}(?:大学|学院|医院|[部厅局署])\w*|\w{2,}[市县区镇乡村]\w{2,}")
_NO_PUBLIC_BODY = re.compile("事业部|总部|俱乐部|[内外全干]部|上市|城市|[地社园]区|^.立大学")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[年./-] ?(\d\d?)(?!\d)|(\d\d)\d\d(?!\d))")
_IDENTITY = re.compile(r"(?<![\d*])\d{3}[\d*]{14}[\dx*](?![\d*])")
_BORN = re.compile(
    r"((?:19|20)\d\d)[年./-](\d\d?)[月./-]?(?:\d\d?日?)?出?生|生于((?:19|20)\d\d)年(\d\d?)"
)

# The forms of employers' names by their first two characters, which many of them share.
Forms = dict[str, set[str]]


class Person(NamedTuple):
    """The key of a listed name, and the folded `gist` of its bearer."""

    key: str
    description: str


def gist(entry: Entry) -> str:
    """Return the start of what the list says of an entry."""
    columns = "".join([f";{header}:{value}" for header, value in entry.columns])
    return (entry.text[:_TEXT_READ] + columns)[:_DESCRIPTION_READ]


class Surroundings(NamedTuple):
    """What a text has around a spelling.

    `beside` is its clause so far, with any apposition that follows. `earlier` may name an employer,
    which counts only if the spelling `may_be_staff` or has the entry's own `title`.
    """

    beside: str
    after: str
    earlier: str
    title: str
    may_be_staff: bool
    born: tuple[str, int] | None
    numbers: list[str]

    @property
    def just_before(self) -> str:
        return self.earlier[-_BESIDE:] if self.title else ""

    @staticmethod
    def of(folded: str, span: Span, title: str = "", is_masked: bool = False) -> "Surroundings":
        start, end = span
        first = max(start - _BESIDE, 0)
        first = clause.end() if (clause := _CLAUSE.match(folded, first, start)) else first
        before = folded[first:start]
        after = found[0] if (found := _SENTENCE.match(folded, end, end + _AFTER)) else ""
        beside = before + title + (f"\n{found[1]}" if (found := _APPOSITION.match(after)) else "")
        earlier = f"{folded[:_OPENING]}\n{folded[max(start - _EARLIER, 0) : start]}"
        if _AN_EMPLOYER.search(before):
            earlier = ""
        may_be_staff = not title and (is_masked or bool(INSIDER.search(before)))
        title = title or "".join(TITLE.findall(before[-8:])[-1:])
        found = _BORN.search(after)
        born = (found[1] or found[3], int(found[2] or found[4])) if found else None
        numbers = _IDENTITY.findall(after)
        return Surroundings(beside, after, earlier, title, may_be_staff, born, numbers)


class Crowd:
    """The listed people who could bear one weak spelling, such as all those surnamed 王."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people

    @cached_property
    def _bigrams(self) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.int64]]:
        """The distinct slots, each bigram's place among them, and each description's start."""
        texts = [f"{person.description}\n\n" for person in self._people]
        slots = gram_keys(to_codes("".join(texts)).astype(np.int64), 2) % _SLOTS
        distinct, places = np.unique(slots, return_inverse=True)
        return distinct, places.astype(np.uint32), np.cumsum([0, *map(len, texts[:-1])])

    def pointed_to(self, around: Surroundings, fits: Callable[[str], bool]) -> list[str]:
        """Return the keys, among those that fit the spelling, to which the most points."""
        if len(self._people) <= _SMALL_CROWD and not self._may_point(around):
            return []
        ranked = map(self._people.__getitem__, self._likeliest(around))
        return most_pointed_to(islice((p for p in ranked if fits(p.key)), _WEIGHED), around)

    @cached_property
    def _forms(self) -> AhoCorasick:
        each = (_employer_forms(person.description).values() for person in self._people)
        forms = set[str]().union(*chain.from_iterable(each))
        return AhoCorasick(forms, implementation=Implementation.ContiguousNFA)

    @cached_property
    def _trigrams(self) -> set[str]:
        text = "\n".join(person.description for person in self._people)
        return {text[start : start + 3] for start in range(len(text) - 2)}

    def _may_point(self, around: Surroundings) -> bool:
        """Whether `_points` could be above 0 for anyone. Mostly it is not, and this is quicker."""
        beside = around.beside
        if around.numbers or around.born:
            return True
        if self._forms.find_matches_as_strings(f"{beside}\n{around.earlier}"):
            return True
        near = f"{beside}\n{around.just_before}"
        starts = _shared_trigrams(self._trigrams, near)
        descriptions = (person.description for person in self._people if starts)
        return any(_shares_a_phrase(description, near, starts) for description in descriptions)

    def _likeliest(self, around: Surroundings) -> Sequence[int]:
        """Rank by the rarity of the bigrams that a description shares with the surroundings."""
        if len(self._people) <= _WEIGHED:
            return range(len(self._people))
        slots, bigrams, starts = self._bigrams
        further = f"{around.earlier}\n{around.after}\n"
        keys = gram_keys(to_codes(f"{further}{around.beside}\n").astype(np.int64), 2)
        rarities = (COMMONEST - commonness(keys).astype(np.int32)) ** 2
        rarities[len(further) :] *= 3
        places = slots.searchsorted(keys % _SLOTS)
        is_shared = slots.take(places, mode="clip") == keys % _SLOTS
        is_shared[len(further) - 1] = False
        weights = np.zeros(len(slots), dtype=np.uint8)
        weights[places[is_shared]] = rarities[is_shared] // 16
        scores = np.add.reduceat(weights.take(bigrams), starts, dtype=np.int64)
        order: list[int] = np.argsort(-scores, kind="stable")[: 40 * _WEIGHED].tolist()
        return order


def most_pointed_to(people: Iterable[Person], around: Surroundings) -> list[str]:
    points: dict[str, int] = {}
    for key, description in people:
        points[key] = max(_points(description, around), points.get(key, 0))
    most = max(points.values(), default=0)
    return sorted(key for key, found in points.items() if found == most and found)


def shared_nouns(description: str, around: Surroundings) -> int:
    """Count the opening nouns of a description that are near a spelling, twice those beside it."""
    tagged = rjieba.tag(description[:_DEFINING])
    nouns = {word for word, tag in tagged if len(word) > 1 and tag.startswith("n")}
    near = f"{around.earlier}\n{around.after}"
    return sum(2 if noun in around.beside else noun in near for noun in nouns)


def _points(description: str, around: Surroundings) -> int:
    if around.numbers and _has_number(description, around.numbers):
        return _NUMBER
    points = _BIRTH if around.born and around.born in _births(description) else 0
    forms = _employer_forms(description)
    beside, starts = around.beside, _shared_trigrams(description, around.beside)
    if _has_a_form(beside, forms) or _shares_a_phrase(description, beside, starts):
        return points + _EMPLOYER + _TITLE * _has_title(description, around.title)
    if _has_a_form(around.earlier, forms):
        has_title = _has_title(description, around.title)
        return points + (has_title or around.may_be_staff) * (_IN_THE_TEXT + _TITLE * has_title)
    # A cooperative or a village has no short forms, but a phrase of it may stand with the title.
    near = around.just_before if _has_title(description, around.title) else ""
    if _shares_a_phrase(description, near, _shared_trigrams(description, near)):
        return points + _IN_THE_TEXT + _TITLE
    return points


def _has_title(description: str, title: str) -> bool:
    """王总 is a 总经理, a 总裁, a 总监 or a 董事长."""
    if not title:
        return False
    titles = TITLE.findall(description)
    return title in titles or (len(title) == 1 and any(each[0] in "总董" for each in titles))


@lru_cache(maxsize=1 << 14)
def _employer_forms(description: str) -> Forms:
    names = _FIRM_CELL.findall(description) or _FIRM.findall(description)
    forms = [form for name in _BODY.findall(description)[:4] for form in abbreviations(name)]
    forms += filter(_is_a_brand, _BRAND_CELL.findall(description))
    forms += (
        form
        for name in names[:4]
        for form, chance in short_forms(name).items()
        if chance >= _FORM_CHANCE and form[:2] not in trade_words()
        if len(form) > 3 or commonness_of(form) < _RARE_PHRASE
    )
    return _by_opening(forms)


def _by_opening(forms: Iterable[str]) -> Forms:
    by_opening: Forms = {}
    for form in forms:
        by_opening.setdefault(form[:2], set()).add(form)
    return by_opening


def _has_a_form(text: str, forms: Forms) -> bool:
    return any(form in text for each in filter(text.__contains__, forms) for form in forms[each])


def _is_a_brand(cell: str) -> bool:
    """An employer's cell may have only 腾讯, but also 无业 or 北京."""
    return all(tag in ("nz", "nt") for _, tag in rjieba.tag(cell))


def _shared_trigrams(known: Container[str], beside: str) -> list[int]:
    return [start for start in range(len(beside) - 2) if beside[start : start + 3] in known]


def _shares_a_phrase(description: str, beside: str, starts: Iterable[int]) -> bool:
    """Whether both have some words that are more than a title and a trade: 禾岭镇党委, 文化部."""
    end = 0
    for start in starts:
        if start + 3 > end and beside[start : start + 3] in description:
            end = start + 3
            while end < len(beside) and beside[start : end + 1] in description:
                end += 1
            if _is_telling(beside[start:end]):
                return True
    return False


@lru_cache(maxsize=1 << 12)
def _is_telling(phrase: str) -> bool:
    phrase = re.sub(LEGAL_FORM, " ", phrase)
    if _PUBLIC_BODY.fullmatch(phrase):
        return not _NO_PUBLIC_BODY.search(phrase) and phrase[:-2] not in trade_words()
    own = re.sub(r"公司|集团|股份|[\W\d]", " ", TITLE.sub(" ", phrase))
    bigrams = [part[at : at + 2] for part in own.split() for at in range(len(part) - 1)]
    if len(phrase) < _PHRASE or not bigrams or bigrams[0] in trade_words():
        return False
    return len(bigrams) > _PHRASE or commonness_of(bigrams[0]) < _RARE_PHRASE


def _births(description: str) -> list[tuple[str, int]]:
    """Return the year and month of every date, and of every identity number."""
    dates = [(each[0], int(each[1] or each[2])) for each in _DATE.findall(description)]
    numbers = (each for each in _IDENTITY.findall(description) if each[6:12].isdecimal())
    return dates + [(number[6:10], int(number[10:12])) for number in numbers]


def _has_number(description: str, numbers: Sequence[str]) -> bool:
    for written in numbers:
        for listed in _IDENTITY.findall(description):
            known = [a == b for a, b in zip(written, listed, strict=True) if "*" not in (a, b)]
            if all(known) and len(known) >= _KNOWN_DIGITS:
                return True
    return False
