"""A who's who as one HTML file. Its script draws only the people who are looked at."""

import datetime
from collections.abc import Sequence
from functools import cache
from typing import Any

import orjson

from mingshi.formats.report.masking import masked, masked_id
from mingshi.markup.templates import LANGUAGES, environment_of, packaged, policy, words_in
from mingshi.people.person import Person

_PACKAGE = "mingshi.people.page"
_MOST_SOURCES = 500


@cache
def profile_words(language: str) -> dict[str, str]:
    return words_in(packaged(_PACKAGE, "words.toml"), language)


def render_whos_who(people: Sequence[Person]) -> str:
    numbers = {person.id: number for number, person in enumerate(people)}
    documents: dict[str, list[Any]] = {}
    for person in people:
        for each in person.sources:
            if each.doc not in documents:
                documents[each.doc] = [
                    len(documents),
                    masked_id(each.doc),
                    masked(each.title),
                    each.date,
                ]
    # Person by person, since the objects take several times the memory of their JSON.
    listed = b",".join(_json(_plain(person, numbers, documents)) for person in people)
    data = _json(
        {
            "words": {language: profile_words(language) for language in LANGUAGES},
            "documents": [each[1:] for each in documents.values()],
            "people": orjson.Fragment(b"[" + listed + b"]"),
        }
    )
    style, script = packaged(_PACKAGE, "people.css"), packaged(_PACKAGE, "people.js")
    template = environment_of(_PACKAGE, ".").get_template("people.html")
    html: str = template.render(
        today=datetime.date.today().isoformat(),
        # Nothing in the data can then close its element.
        data=data.replace(b"<", b"\\u003c").decode(),
        style=style,
        script=script,
        policy=policy(style, script),
    )
    return html


def _plain(
    person: Person, numbers: dict[str, int], documents: dict[str, list[Any]]
) -> dict[str, Any]:
    """Identity and phone numbers are masked, since the page is made to be passed on."""
    step = -(-len(person.sources) // _MOST_SOURCES)
    return {
        "id": masked_id(person.id),
        "names": [masked_id(name) for name in (person.name, *person.aliases)],
        "about": masked(person.description),
        "listed": person.listed,
        "count": len(person.documents),
        "dates": [person.first_date, person.last_date],
        "grouping": [person.grouping, *person.basis],
        "facts": [
            [
                f.field,
                masked(f.value),
                documents[f.doc][0],
                masked(f.sentence),
                f.first_date,
                f.last_date,
            ]
            for f in person.facts
        ],
        "sources": [[documents[s.doc][0], masked(s.sentence)] for s in person.sources[::step]],
        "associates": [numbers[each.id] for each in person.associates if each.id in numbers],
        "same": [numbers[each.id] for each in person.possibly_same if each.id in numbers],
    }


def _json(value: Any) -> bytes:
    return orjson.dumps(_encodable(value))


def _encodable(value: Any) -> Any:
    """JSON cannot hold a lone surrogate."""
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    return list(map(_encodable, value)) if isinstance(value, list) else value
