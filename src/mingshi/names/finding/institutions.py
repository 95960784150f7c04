"""Find institutions by their abbreviations: 绵阳市住建局, 云麓师大, 证监会."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

import rjieba

from mingshi.names.finding.hits import Hit
from mingshi.names.guesses import Kind
from mingshi.names.institutions import (
    Institution,
    initialisms,
    parse_institution,
    unit_forms,
)
from mingshi.names.registered import closing_place, opening_place, places_nest
from mingshi.recognize.finder import Finder
from mingshi.records import Span
from mingshi.text.words import is_cut

_DIVISION = re.compile(r"(?:[省市县区]|自治[区州县]|特别行政区)$")
_CITY = re.compile(r"(?s:.*)(\w\w)[市县](?!场)")
_BRANCH = re.compile(r"附|\w{0,3}(?:[中小]学(?!生)|分[校局院]|[一二三四五六七八九]院)")
_LOCAL = ("医院", "分局", "小学", "中学", "幼儿园", "派出所", "店")
_THE_STATE = ("中华人民共和国", "中国", "国家")
_LONGEST_OWNER, _CITY_REACH, _WORD_REACH = 14, 600, 6
_ABBREVIATED, _PLACE_IMPLIED = 1.2, 2.5


class InstitutionSpotter:
    def __init__(self, institutions: Mapping[str, Institution | None]) -> None:
        """A bank or a firm is no `Institution`, but may have an initialism."""
        self._institutions = institutions

    def __reduce__(self) -> tuple[type["InstitutionSpotter"], tuple[object]]:
        return InstitutionSpotter, (self._institutions,)

    @cached_property
    def _owners(self) -> dict[str, dict[str, list[str]]]:
        """Return, for each unit, the keys of the listed ones by each spelling of their owner."""
        owners: dict[str, dict[str, list[str]]] = {}
        for key, institution in self._institutions.items():
            if institution:
                for owner in _owner_forms(institution):
                    owners.setdefault(institution.unit, {}).setdefault(owner, []).append(key)
        return owners

    @cached_property
    def _units(self) -> dict[str, list[str]]:
        units: dict[str, list[str]] = {}
        for unit in self._owners:
            for form in unit_forms(unit):
                units.setdefault(form, []).append(unit)
        return units

    @cached_property
    def _initialisms(self) -> dict[str, dict[str, float]]:
        forms: dict[str, dict[str, float]] = {}
        for key in self._institutions:
            for form, bearers in initialisms(key).items():
                forms.setdefault(form, {})[key] = bearers
        return forms

    @cached_property
    def _finder(self) -> Finder:
        return Finder({form: form for form in (*self._units, *self._initialisms)})

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        listed = {hit.span for hit in hits if hit.key == hit.listed}
        found = [
            hit
            for form, span in self._finder.find(text)
            for hit in (*self._with_owner(folded, form, span), *self._alone(folded, form, span))
            if hit.span not in listed and not _BRANCH.match(folded, span[1])
        ]
        return [*hits, *(hit for hit in found if is_cut(folded, hit.span[1]))]

    def _with_owner(self, folded: str, form: str, span: Span) -> Iterator[Hit]:
        start, end = span
        before = folded[max(start - _LONGEST_OWNER, 0) : start]
        division = found[0] if (found := _DIVISION.search(before)) else ""
        before = before.removesuffix(division)
        tables = [self._owners[unit] for unit in self._units.get(form, ())]
        for size in range(len(before), 1, -1):
            first = start - len(division) - size
            keys = [key for table in tables for key in table.get(before[-size:], ())]
            if keys := [key for key in keys if self._fits(key, division, folded, first)]:
                # 中山三院 names only the place of its university, and 北京交管局 of its bureau.
                is_implied = any(self._skips_a_parent(key, before[-size:]) for key in keys)
                bearers = (_PLACE_IMPLIED if is_implied else _ABBREVIATED) * len(keys)
                yield from (Hit.guessed(Kind.SHORT, key, (first, end), bearers) for key in keys)
                return
        # 市住建局 is that of the last city to be named.
        if tables and division in ("市", "县") and not before[-1:].isalpha():
            city = _CITY.match(folded, max(start - _CITY_REACH, 0), start - 1)
            for key in (key for table in tables for key in table.get(city[1] if city else "", ())):
                if self._fits(key, division, "", 0):
                    yield Hit.guessed(Kind.SHORT, key, (start - 1, end), _PLACE_IMPLIED)

    def _skips_a_parent(self, key: str, written: str) -> bool:
        owner = self._parts(key).owner
        return owner != written and owner.startswith(written) and owner not in _THE_STATE

    def _parts(self, key: str) -> Institution:
        institution = self._institutions[key]
        assert institution, "only those with parts have owners"
        return institution

    def _fits(self, key: str, division: str, folded: str, start: int) -> bool:
        institution = self._parts(key)
        if division and institution.owner.endswith("学"):
            return False
        if division and not (institution.division or division).endswith(division[-1]):
            return False
        if institution.owner in _THE_STATE:
            return not _is_owned(folded, start)
        if institution.unit.endswith("政府") and not division:
            return False
        region = closing_place(folded, start)[0]
        return not (region and institution.region) or places_nest(region, institution.region)

    def _alone(self, folded: str, form: str, span: Span) -> Iterator[Hit]:
        """After a place, 发改委 is that place's own."""
        start = span[0]
        keys = self._initialisms.get(form, {})
        if not keys:
            return
        place = closing_place(folded, start)[0]
        is_located = bool(place) and form.endswith(_LOCAL)
        says_where = opening_place(form)[0] not in ("", "中国")
        if _DIVISION.search(folded, max(start - 1, 0), start) and not (is_located or says_where):
            return
        is_whole = is_cut(folded, start) and (says_where or not _is_anothers(folded, form, start))
        if not is_located and not is_whole:
            return
        for key, bearers in keys.items():
            own = opening_place(key)[0]
            if not (is_located and own) or places_nest(place, own):
                yield Hit.guessed(Kind.DOUBTFUL, key, span, bearers * len(keys))


def _owner_forms(institution: Institution) -> set[str]:
    """A hospital's university, or a brigade's bureau, is abbreviated too."""
    owner = institution.owner
    if owner in _THE_STATE:
        return {owner} if institution.unit.endswith(("学", "学院")) else set(_THE_STATE)
    if not (parent := parse_institution(owner)):
        return {owner}
    place = parent.owner + parent.division
    made = {each + unit for each in {place, parent.owner} for unit in unit_forms(parent.unit)}
    if parent.unit == "大学":
        made.add(parent.owner[0] + "大")
        if institution.unit.endswith("医院"):
            made.add(parent.owner[0] + "医")  # As in 北医三院.
    if parent.unit.endswith("医学院") and parent.owner.endswith("大学"):
        made |= _owner_forms(institution._replace(owner=parent.owner))
    if owner.endswith("局") or institution.unit.endswith("医院"):
        made.add(parent.owner)
    return {owner, *made, *initialisms(owner)}


def _is_anothers(folded: str, form: str, start: int) -> bool:
    """Two characters follow all kinds of nouns, but 韩国央行 is not the 央行."""
    if len(form) > 2:
        return _is_owned(folded, start)
    *_, (word, tag) = ("", ""), *rjieba.tag(folded[max(start - _WORD_REACH, 0) : start])
    is_abroad = tag == "ns" and not opening_place(word)[0]
    return is_abroad or word.endswith(("各国", "多国", "该国", "全球", "国家"))


def _is_owned(folded: str, start: int) -> bool:
    """Whether another country or a place comes first, or more of the name: 美国国土安全部."""
    *_, (word, tag) = ("", ""), *rjieba.tag(folded[max(start - _WORD_REACH, 0) : start])
    is_noun = tag.startswith(("n", "j")) and word not in ("记者", "中国", "我国")
    return word.isalpha() and is_noun
