"""OpenSanctions' exports: FollowTheMoney entities, flat or nested, and targets.simple.csv."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from mingshi.formats.imported import Facts, Post, imported_entry, period
from mingshi.formats.rows import as_text
from mingshi.records import Entry
from mingshi.text.fold import CHINESE

_BEARERS = {"Person", "LegalEntity", "Organization", "Company", "PublicBody"}
# These have names too, but are nothing that a text would call by one.
_NOT_ENTRIES = {"Address", "Position", "CryptoWallet", "Security", "BankAccount", "Article"}
_NAMES = ("name", "alias", "previousName", "abbreviation")
_TEXTS = ("summary", "description", "biography", "notes")
_COLUMNS = {
    "gender": ("gender",),
    "birth_date": ("birthDate",),
    "death_date": ("deathDate",),
    "birth_place": ("birthPlace",),
    "nationality": ("nationality", "citizenship"),
    "country": ("country", "jurisdiction", "mainCountry"),
    "ethnicity": ("ethnicity",),
    "id_number": ("idNumber",),
    "passport_number": ("passportNumber",),
    "registration_number": ("uscCode", "registrationNumber"),
    "stock_code": ("ticker",),
    "profession": ("profession",),
    "education": ("education",),
    "industry": ("sector",),
    "address": ("address",),
    "topics": ("topics",),
    "programs": ("program", "programId"),
}
_DATES_SEEN = ("first_seen", "last_seen", "last_change")
# The entities that say something of another: the property that names it, and that of the far end.
_RELATIONS = {
    "Occupancy": ("holder", "post"),
    "Directorship": ("director", "organization"),
    "Employment": ("employee", "employer"),
    "Membership": ("member", "organization"),
    "Identification": ("holder", ""),
    "Passport": ("holder", ""),
    "Sanction": ("entity", ""),
}
# Under these a nested entity holds its own relations, and not those of others to it.
_OWN_RELATIONS = (
    *("positionOccupancies", "directorshipDirector", "employers", "membershipMember"),
    *("identification", "sanctions"),
)
_SIMPLE_HEADERS = {"id", "schema", "name", "aliases", "birth_date", "identifiers", "dataset"}
_WORD = re.compile(r"[^\W\d]+")


class _Entity(NamedTuple):
    schema: str
    caption: str
    properties: Mapping[str, Any]

    def values(self, *names: str) -> list[Any]:
        found = (self.properties.get(name) or [] for name in names)
        return [value for each in found for value in (each if isinstance(each, list) else [each])]

    def texts(self, *names: str) -> list[str]:
        return [as_text(value) for value in self.values(*names) if not isinstance(value, dict)]


def is_entity(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("properties"), dict) and isinstance(record.get("schema"), str)


def is_simple_row(record: Mapping[str, Any]) -> bool:
    return set(map(_plain_header, record)) >= _SIMPLE_HEADERS


def entities(records: Iterable[Mapping[str, Any]]) -> Iterator[Entry]:
    """Yield people, organisations and craft, with what the other entities say of them."""
    named, captions = [], {}
    relations: dict[str, list[_Entity]] = defaultdict(list)
    for record in records:
        entity = _entity(record)
        if entity.schema in _RELATIONS:
            for owner in entity.texts(_RELATIONS[entity.schema][0]):
                relations[owner].append(entity)
        else:
            captions[as_text(record.get("id"))] = _chinese_name(entity) or entity.caption
        has_name = entity.schema in _BEARERS or "name" in entity.properties
        if has_name and entity.schema not in _NOT_ENTRIES:
            named.append(record)
    for record in named:
        yield _entry(record, relations.get(as_text(record.get("id")), []), captions)


def simple_rows(records: Iterable[Mapping[str, Any]]) -> Iterator[Entry]:
    for record in records:
        row = {_plain_header(header): as_text(value).strip() for header, value in record.items()}
        entry_id, kind, name = row.pop("id"), row.pop("schema"), row.pop("name")
        # A cell's values are themselves a line of CSV, with semicolons.
        facts = {
            header: next(csv.reader([" ".join(value.splitlines())], delimiter=";"), [])
            for header, value in row.items()
        }
        aliases = facts.pop("aliases")
        numbers = "id_number" if kind == "Person" else "registration_number"
        renamed = {"identifiers": numbers, "addresses": "address", "countries": "country"}
        facts = {renamed.get(header, header): values for header, values in facts.items()}
        if kind == "Person":
            aliases = [alias for alias in aliases if not _is_part(alias, [name, *aliases])]
        if kind not in _NOT_ENTRIES:
            yield imported_entry(entry_id, [name, *aliases], "", kind, facts)


def _plain_header(header: object) -> str:
    return str(header).lower().replace(" ", "_")


def _is_part(alias: str, names: list[str]) -> bool:
    """The CSV lists first and last names among the aliases."""
    if CHINESE.search(alias):
        return len(alias) < 3 and any(alias in name and alias != name for name in names)
    return bool(_WORD.fullmatch(alias.replace("-", "")))


def _entity(record: Mapping[str, Any]) -> _Entity:
    entity = _Entity(record["schema"], as_text(record.get("caption")), record["properties"])
    names = entity.texts("name", "full") or [
        " ".join(entity.texts("firstName")[:1] + entity.texts("lastName")[:1])
    ]
    # A caption falls back on the schema's label.
    return (
        entity if entity.caption not in ("", entity.schema) else entity._replace(caption=names[0])
    )


def _chinese_name(entity: _Entity) -> str:
    return next(filter(CHINESE.search, (entity.caption, *entity.texts("name", "alias"))), "")


def _entry(
    record: Mapping[str, Any], relations: list[_Entity], captions: Mapping[str, str]
) -> Entry:
    def named(values: list[Any]) -> list[str]:
        """A value is another entity, or its id."""
        nested = (_entity(each) for each in values if isinstance(each, dict) and is_entity(each))
        found = (captions.get(each, "") for each in values if isinstance(each, str))
        return list(
            filter(None, (*(_chinese_name(each) or each.caption for each in nested), *found))
        )

    entity = _entity(record)
    facts: Facts = {header: entity.texts(*names) for header, names in _COLUMNS.items()}
    facts["address"] += named(entity.values("addressEntity"))
    posts = [Post("", title) for title in entity.texts("position")]
    nested = (each for each in entity.values(*_OWN_RELATIONS) if isinstance(each, dict))
    for relation in (*relations, *map(_entity, filter(is_entity, nested))):
        far_end = named(relation.values(_RELATIONS.get(relation.schema, ("", ""))[1]))
        years = period(
            *(min(relation.texts(each), default="") for each in ("startDate", "endDate"))
        )
        if relation.schema == "Sanction":
            facts["programs"] += relation.texts("program")
        elif relation.schema in ("Identification", "Passport"):
            header = "passport_number" if relation.schema == "Passport" else "id_number"
            facts[header] += relation.texts("number")
        elif relation.schema == "Occupancy":
            posts += (Post("", title, years) for title in far_end)
        else:
            posts += (Post(each, ", ".join(relation.texts("role")), years) for each in far_end)
    datasets = record.get("datasets")
    facts["dataset"] = list(map(as_text, datasets if isinstance(datasets, list) else [datasets]))
    facts |= {header: [as_text(record.get(header))] for header in _DATES_SEEN}
    if record.get("target") is False:
        facts["list_status"] = ["not a target"]
    # Weak aliases are too common to screen for, except that a name in Chinese is often filed so.
    names = [
        entity.caption,
        *entity.texts(*_NAMES),
        *filter(CHINESE.search, entity.texts("weakAlias")),
    ]
    text = " ".join(dict.fromkeys(entity.texts(*_TEXTS)))
    return imported_entry(as_text(record.get("id")), names, text, entity.schema, facts, posts)
