"""What was understood of each entry of a knowledge base, for a person to check."""

from collections.abc import Iterable
from typing import Any

from mingshi.names.firms import short_forms
from mingshi.names.spellings import spellings
from mingshi.names.stated import names_of
from mingshi.records import Entry

HEADERS = ("id", "name", "type", "spellings", "facts", "text")
_LIKELY = 0.1


def understood(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "name": entry.name,
        "type": entry.type,
        "spellings": list(dict.fromkeys((*spellings(entry), *_inferred(entry)))),
        "facts": [{"field": header, "value": value} for header, value in entry.columns],
        "text": entry.text,
    }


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
