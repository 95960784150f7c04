"""Find the Chinese name of an organisation that is listed in English.

Dalian Yuanheng Shipping Co., Ltd. is a place, a brand that is read by its sound, and words that
are translated: 大连远珩船务有限公司.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from mingshi.facts.english.employers import in_order
from mingshi.facts.english.glossary import BODY, COUNTY, LEVEL, PLACE, UNIT, glossary
from mingshi.facts.english.posts import without_asides
from mingshi.facts.english.proper_names import is_pinyin
from mingshi.facts.english.terms import CONTENT, NAME, Term, terms_of
from mingshi.names.finding.hits import Hit
from mingshi.names.finding.usage import trade_words
from mingshi.names.guesses import Kind
from mingshi.names.latin.sounds import SYSTEMS, spellings_of, splits
from mingshi.names.registered import LEGAL_FORM, closing_place, place_codes, places_nest
from mingshi.recognize.finder import Finder
from mingshi.records import Entry
from mingshi.text.fold import CHINESE, name_key
from mingshi.text.terms import commonness_of
from mingshi.text.words import is_cut

_CLASS_WORD = re.compile(
    r"(?i)\b(?:co|company|corp|corporation|group|holdings?|ltd|limited|inc|llc|bank|factory"
    r"|university|college|institute|academy|hospital|bureau|department|association|cent(?:er|re))\b"
)
_COMPANY = ("公司", "集团", "控股", "控股公司")
_ENDING = rf"(?:\(?(?:集团|控股)\)?)*(?:{LEGAL_FORM}|总?公司|集团|控股)"
_SEAT = r"(?:\(\w{2,4}\))?"
_SEATS = re.compile(r"\((?!集团|控股|有限)(\w+)\)")
# A Chinese name often has a word that its English one leaves out.
_UNSAID = r"[^\W的与和及或向对在为是将已等被]{0,4}?"
_BETWEEN = "(?:[省市县区州和与及]|地区)?"
_BRAND_SIZES, _WORDS_TRIED, _LONGEST_NAME = (2, 3, 4), 8, 150
_RARE_BRAND = 10
# No translation is sure, so even a whole name has enough bearers to be reviewed.
_WHOLE, _PLACE_OR_ENDING_LEFT_OUT, _BRAND_AND_TRADE = 1.5, 2.0, 4.0


class Organisation(NamedTuple):
    """`brand` is in letters. Each of the `words` is the Chinese that one English term may be."""

    places: tuple[str, ...]
    brand: str
    words: tuple[tuple[str, ...], ...]
    is_company: bool
    is_coined: bool


def names_to_translate(entry: Entry) -> list[str]:
    """Return the English names of an organisation that has no Chinese one."""
    names = (entry.name, *entry.aliases)
    if any(map(CHINESE.search, names)):
        return []
    return [name for name in names if len(name) <= _LONGEST_NAME and _CLASS_WORD.search(name)]


@lru_cache(maxsize=1 << 14)
def parse_organisation(name: str) -> Organisation | None:
    """Return None if too little of the name can be translated or read as Chinese."""
    said = in_order(without_asides(terms_of(name, glossary())))
    terms = [term for term in said if term.kind in CONTENT and term.kind != LEVEL]
    is_company = False
    while terms and terms[-1].kind == UNIT and terms[-1].chinese[0].endswith(_COMPANY):
        is_company, terms = True, terms[:-1]
    places: list[str] = []
    # A place opens the name, or stands in brackets after the brand.
    while terms[1:] and (found := _places(terms[0], terms[1], bool(places))):
        places, terms = places + found, terms[1:]
    if seats := [term for term in terms[1:] if term.kind == PLACE]:
        places += [place for seat in seats for place in seat.chinese]
        terms = [term for term in terms if term not in seats]
    brand = ""
    while terms and _is_brand(terms[0], is_first=not brand):
        brand, terms = brand + terms[0].phrase.replace(" ", ""), terms[1:]
    words = tuple(tuple(term.chinese[:_WORDS_TRIED]) for term in terms if term.kind != NAME)
    # A place and a brand say enough for a coined word to be passed over.
    is_coined = len(words) < len(terms)
    if (is_coined and not (brand and places)) or not (brand or words):
        return None
    if brand and not (words or is_company):
        return None
    is_named = brand or places or words[1:] or terms[0].kind == BODY
    return Organisation(tuple(places), brand, words, is_company, is_coined) if is_named else None


def _places(term: Term, after: Term, is_second: bool) -> list[str]:
    """A town is a place only before a brand, for many a brand sounds like one."""
    has_brand = _is_brand(after, is_first=True)
    if term.kind == PLACE and (has_brand or not is_second):
        return term.chinese
    return glossary().chinese(term.phrase, COUNTY) if has_brand else []


def _is_brand(term: Term, is_first: bool) -> bool:
    letters = term.phrase.replace(" ", "")
    if term.kind == NAME:
        return any(splits(letters, system, max(_BRAND_SIZES)) for system in SYSTEMS)
    is_known = term.kind in (PLACE, BODY) or term.phrase not in glossary().written
    return is_first and is_known and is_pinyin(letters)


class OrganisationSpotter:
    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __reduce__(self) -> tuple[type["OrganisationSpotter"], tuple[list[str]]]:
        return OrganisationSpotter, (self._names,)

    @cached_property
    def _by_anchor(self) -> dict[str, dict[str, list[tuple[str, Organisation]]]]:
        """Return the names by the words that follow their brand, or open them, and by the brand."""
        index: dict[str, dict[str, list[tuple[str, Organisation]]]] = {}
        for name in self._names:
            if listed := parse_organisation(name):
                named = name_key(name), listed
                for anchor in _anchors(listed):
                    index.setdefault(anchor, {}).setdefault(listed.brand, []).append(named)
        return index

    @cached_property
    def _finder(self) -> Finder:
        return Finder({anchor: anchor for anchor in self._by_anchor})

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        if not self._by_anchor:
            return hits
        found: set[Hit | None] = set()
        for anchor, (start, _) in self._finder.find(text):
            by_brand = self._by_anchor[anchor]
            found.update(_translated(folded, start, *each) for each in by_brand.get("", ()))
            for first, end in _brand_spans(folded, start):
                for brand in by_brand.keys() & spellings_of(folded[first:end]):
                    found.update(_branded(folded, first, end, *each) for each in by_brand[brand])
        return [*hits, *sorted(filter(None, found))]


def _anchors(listed: Organisation) -> set[str]:
    if listed.brand:
        words = [word for choices in listed.words[:2] for word in choices if len(word) > 1]
        return {*words, *("有限", "股份", *_COMPANY) * listed.is_company}
    first, *rest = (listed.places, *listed.words) if listed.places else listed.words
    levels = ("", "地区", *"省市县州") if listed.places else ("",)
    return set(map("".join, product(first, levels, *rest[:1])))


def _brand_spans(folded: str, anchor: int) -> Iterator[tuple[int, int]]:
    """The brand ends at the anchor, at a place in brackets, or one unsaid word earlier."""
    bracket = folded.rfind("(", max(anchor - 6, 0), anchor) if folded[anchor - 1] == ")" else -1
    for end in (bracket,) if bracket > 0 else (anchor, anchor - 1, anchor - 2):
        yield from ((end - size, end) for size in _BRAND_SIZES if size <= end)


def _translated(folded: str, start: int, key: str, listed: Organisation) -> Hit | None:
    """With no brand to tell it by, the text must have every word, and nothing else."""
    pattern = _in_full(listed.places, listed.words, listed.is_company)
    if not (found := pattern.match(folded, start)) or not is_cut(folded, start):
        return None
    if not listed.places and closing_place(folded, start)[0]:
        return None
    if not is_cut(folded, found.end()):
        return None
    return Hit.guessed(Kind.SHORT, key, found.span(), _WHOLE)


def _branded(folded: str, start: int, end: int, key: str, listed: Organisation) -> Hit | None:
    place, first = closing_place(folded, start)
    registered, short = _after_a_brand(listed.words, listed.is_company, listed.is_coined)
    found = registered.match(folded, end) or short.match(folded, end)
    if not found:
        return None
    seats = _SEATS.findall(found[0])
    written = {place, *seats} - {""}
    has_place = any(
        one == other or (one != "中国" and places_nest(one, other))
        for one, other in product(written, listed.places)
    )
    is_located = any(map(place_codes, listed.places))
    if not has_place and (seats or (place and is_located)):
        return None
    has_ending = found.re is registered
    brand = folded[start:end]
    if has_place or (has_ending and brand not in trade_words()):
        bearers = _WHOLE if has_place and has_ending else _PLACE_OR_ENDING_LEFT_OUT
        is_whole = bool(place) or is_cut(folded, start)
        return Hit.guessed(Kind.SHORT, key, (first, found.end()), bearers) if is_whole else None
    # With nothing else, a brand that is common or a piece of a word is too likely a phrase.
    if commonness_of(brand[:2]) >= _RARE_BRAND or not is_cut(folded, start):
        return None
    return Hit.guessed(Kind.DOUBTFUL, key, (first, found.end()), _BRAND_AND_TRADE)


def _one_of(words: tuple[str, ...]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


@lru_cache(maxsize=1 << 10)
def _in_full(
    places: tuple[str, ...], words: tuple[tuple[str, ...], ...], is_company: bool
) -> re.Pattern[str]:
    said = _BETWEEN.join(map(_one_of, (places, *words) if places else words))
    return re.compile(said + _ENDING * is_company)


@lru_cache(maxsize=1 << 10)
def _after_a_brand(
    words: tuple[tuple[str, ...], ...], is_company: bool, is_coined: bool
) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the rest of the registered name, and the word that a short form keeps."""
    if not words:
        return re.compile(_SEAT + _UNSAID * is_coined + _ENDING), re.compile("(?!)")
    *trades, ending = [*map(_one_of, words), *[_ENDING] * is_company]
    telling = _one_of(tuple(word for each in words[:2] for word in each if len(word) > 1))
    opening = f"(?=\\w{{0,2}}{telling})" if trades else ""
    rest = f"{_UNSAID}(?:(?:{'|'.join(trades)}){_SEAT})+{_UNSAID}" if trades else ""
    first = _one_of(tuple(word for word in words[0] if len(word) > 1) or words[0])
    return re.compile(_SEAT + opening + rest + _SEAT + ending), re.compile(_SEAT + first)
