"""Wikidata's entity JSON, as its dumps, its API and Special:EntityData give it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mingshi.formats.imported import Facts, Post, imported_entry, period
from mingshi.records import Entry

_CHINESE = ("zh-cn", "zh-hans", "zh", "zh-hant", "zh-tw", "zh-hk", "zh-sg", "zh-mo", "zh-my", "yue")
_LANGUAGES = (*_CHINESE, "en", "mul")
# Native, birth, official and short names, and pseudonyms.
_NAMES = ("P1559", "P1477", "P1448", "P1813", "P742")
_COLUMNS = {
    "gender": "P21",
    "birth_date": "P569",
    "death_date": "P570",
    "birth_place": "P19",
    "native_place": "P66",
    "nationality": "P27",
    "ethnicity": "P172",
    "profession": "P106",
    "education": "P69",
    "country": "P17",
    "address": "P159",
    "industry": "P452",
    "registration_number": "P6795",
    "字": "P1782",
    "号": "P1787",
}
_INSTANCE_OF, _POSITION, _EMPLOYER, _TEAM, _EXCHANGE = "P31", "P39", "P108", "P54", "P414"
_START, _END, _TICKER = "P580", "P582", "P249"
_TYPES = {
    "Q5": "Person",
    **dict.fromkeys(("Q4830453", "Q783794", "Q891723", "Q6881511"), "Company"),
    **dict.fromkeys(("Q43229", "Q3918", "Q16917", "Q327333"), "Organization"),
}
# Statements give other items by id alone. These few are known without their labels in the file.
_LABELS = {
    "Q6581097": "male",
    "Q6581072": "female",
    "Q148": "中华人民共和国",
    "Q865": "台湾",
    "Q8646": "香港",
    "Q14773": "澳门",
}
_TIME = re.compile(r"\+0*(\d+)-(\d\d)-(\d\d)T")
_YEAR, _DAY = 9, 11


def is_entity(record: Mapping[str, Any]) -> bool:
    """The API also answers with a record for an id that is missing."""
    is_whole = isinstance(record.get("labels"), dict | list) or "claims" in record
    return "id" in record and "name" not in record and (is_whole or "missing" in record)


def entities(records: Iterable[Mapping[str, Any]]) -> Iterator[Entry]:
    items = [
        _trimmed(each)
        for each in records
        if each.get("type", "item") == "item" and "missing" not in each
    ]
    labels = {item["id"]: item["names"][0] for item in items if item["names"]} | _LABELS
    for item in items:
        yield _entry(item, labels)


def _trimmed(record: Mapping[str, Any]) -> dict[str, Any]:
    """Keep only what is read, since all items wait in memory for each other's labels."""
    labels, descriptions, aliases, claims = (
        record.get(key) or {} for key in ("labels", "descriptions", "aliases", "claims")
    )
    sitelink = (record.get("sitelinks") or {}).get("zhwiki", {}).get("title")
    names = [labels[each]["value"] for each in _CHINESE if each in labels] or [sitelink]
    names += (labels[each]["value"] for each in _LANGUAGES if each in labels)
    names += (alias["value"] for each in _LANGUAGES for alias in aliases.get(each, ()))
    wanted = (*_NAMES, *_COLUMNS.values(), _INSTANCE_OF, _POSITION, _EMPLOYER, _TEAM, _EXCHANGE)
    return {
        "id": record["id"],
        "names": list(filter(None, names)) or [each["value"] for each in labels.values()][:1],
        "text": next(
            (descriptions[each]["value"] for each in _LANGUAGES if each in descriptions), ""
        ),
        "claims": {
            key: [
                (each["mainsnak"], each.get("qualifiers") or {}, each.get("rank"))
                for each in claims[key]
                if each.get("rank") != "deprecated"
            ]
            for key in wanted
            if key in claims
        },
    }


def _entry(item: Mapping[str, Any], labels: Mapping[str, str]) -> Entry:
    claims = item["claims"]

    def values(key: str, names: Mapping[str, str] = labels) -> list[str]:
        statements = claims.get(key, ())
        preferred = [each for each in statements if each[2] == "preferred" and key not in _NAMES]
        return list(filter(None, (_value(snak, names) for snak, _, _ in preferred or statements)))

    def qualifier(qualifiers: Mapping[str, Any], key: str) -> str:
        return next((_value(snak, labels) for snak in qualifiers.get(key, ())), "")

    facts: Facts = {header: values(key) for header, key in _COLUMNS.items()}
    facts["stock_code"] = [qualifier(each, _TICKER) for _, each, _ in claims.get(_EXCHANGE, ())]
    posts = []
    for key in (_POSITION, _EMPLOYER, _TEAM):
        for snak, qualifiers, _ in claims.get(key, ()):
            other = qualifier(qualifiers, _EMPLOYER if key == _POSITION else _POSITION)
            years = period(qualifier(qualifiers, _START), qualifier(qualifiers, _END))
            if value := _value(snak, labels):
                posts.append(
                    Post(other, value, years) if key == _POSITION else Post(value, other, years)
                )
    names = [*item["names"], *(name for key in _NAMES for name in values(key))]
    kind = next(iter(values(_INSTANCE_OF, _TYPES) or values(_INSTANCE_OF)), "")
    return imported_entry(item["id"], names, item["text"], kind, facts, posts)


def _value(snak: Mapping[str, Any], labels: Mapping[str, str]) -> str:
    """Return nothing for an unknown value, or for an item whose label is not at hand."""
    value = snak.get("datavalue", {}).get("value", "")
    if isinstance(value, str):
        return value
    if "time" in value:
        return _date(value["time"], value["precision"])
    if "text" in value:
        return str(value["text"])
    return labels.get(value.get("id") or f"Q{value.get('numeric-id')}", "")


def _date(time: str, precision: int) -> str:
    """A date known only to the year may still spell out 1 January. One BCE is left out."""
    parts = _TIME.match(time)
    if not parts or precision < _YEAR:
        return ""
    year, *rest = parts.groups()
    if len(year) < 4:
        return f"{year}年"
    return "-".join([year, *rest[: min(precision, _DAY) - _YEAR]]).replace("-00", "")
