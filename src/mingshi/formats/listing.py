"""What was understood of each entry of a knowledge base, for a person to check."""

from collections.abc import Iterable
from typing import Any

from mingshi.facts.entries import record_of
from mingshi.facts.record import ALIVE, BIRTH, DEATH, ORIGIN, POST, TYPE, Claim, Days, Post
from mingshi.names.firms import short_forms
from mingshi.names.spellings import spellings
from mingshi.names.stated import names_of
from mingshi.records import Entry

HEADERS = ("id", "name", "type", "spellings", "facts", "description")
_LIKELY = 0.1


def understood(entry: Entry) -> dict[str, Any]:
    record = record_of(entry)
    facts = [
        *(
            (claim.field, _value(claim), claim.text)
            for claim in record.claims
            if claim.field != TYPE
        ),
        *((POST, _post(post), post.text) for post in record.posts),
    ]
    return {
        "id": entry.id,
        "name": entry.name,
        "type": next((claim.value for claim in record.of(TYPE)), ""),
        "spellings": list(dict.fromkeys((*spellings(entry), *_inferred(entry)))),
        "facts": [
            {"field": field, "value": value, "text": text}
            for field, value, text in dict.fromkeys(facts)
        ],
        "description": entry.description,
    }


def _value(claim: Claim) -> str:
    if claim.field in (BIRTH, DEATH, ALIVE):
        return _days(claim.value)
    return claim.text if claim.field == ORIGIN else str(claim.value)


def _days(days: Days) -> str:
    """Write a range as briefly as it allows: 1965, 1965-03, 1965-03-12, or from and to."""
    first, last = (f"{day // 10_000:04}-{day // 100 % 100:02}-{day % 100:02}" for day in days)
    if first[5:] == "01-01" and last[5:] == "12-31":
        first, last = first[:4], last[:4]
    elif first[8:] == "01" and last[8:] >= "28":
        first, last = first[:7], last[:7]
    return first if first == last else f"{first} to {last}"


def _post(post: Post) -> str:
    said = " / ".join(filter(None, (*post.units, post.title)))
    return f"{said} (former)" if post.former else said


def _inferred(entry: Entry) -> list[str]:
    """Return the likeliest of the further spellings that the finders accept."""
    chances = {
        form: chance for name in spellings(entry) for form, chance in short_forms(name).items()
    }
    likely = sorted(
        (form for form in chances if chances[form] >= _LIKELY), key=lambda form: -chances[form]
    )
    nicknames = names_of(entry.name, entry.description, weak=True)
    return [*likely, *(each for each in nicknames if not each.isascii())]


def flat(row: dict[str, Any]) -> dict[str, str]:
    facts = (f"{fact['field']}: {fact['value']}" for fact in row["facts"])
    return row | {"spellings": " | ".join(row["spellings"]), "facts": " | ".join(facts)}


def as_lines(rows: Iterable[dict[str, Any]]) -> Iterable[str]:
    for row in map(flat, rows):
        yield f"{row['id']}  {row['name']}"
        yield from (f"    {key:<10} {row[key]}" for key in HEADERS[2:-1] if row[key])
