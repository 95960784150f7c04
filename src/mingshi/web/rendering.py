"""The templates and their words."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from mingshi.markup.addresses import is_web_address, web_address
from mingshi.markup.pieces import highlight_context
from mingshi.markup.templates import LANGUAGES, environment_of, packaged, words_in
from mingshi.web.highlight import highlight, highlight_passages


def asset(name: str) -> str:
    return packaged("mingshi.web", f"static/{name}")


@cache
def words(language: str, file: str = "words.toml") -> dict[str, str]:
    return words_in(packaged("mingshi.web", file), language)


def choose_language(accepted: str) -> str:
    """Return the first of our languages in an Accept-Language header, which browsers sort."""
    codes = (each.strip()[:2].lower() for each in accepted.split(","))
    return next((code for code in codes if code in LANGUAGES), "en")


def url(path: str, **query: Any) -> str:
    """Names and ids go in the query, where any character is safe. Empty values are left out."""
    given = {key: value for key, value in query.items() if value}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


def moment(at: str) -> str:
    return f"{at[:16].replace('T', ' ')} UTC"


def percent(probability: float) -> str:
    """The engine's figure never reads as certain."""
    return f"{min(probability, 0.99):.0%}"


def render(template: str, **values: Any) -> str:
    return str(_environment().get_template(template).render(values))


@cache
def _environment() -> Any:
    environment = environment_of("mingshi.web", "templates")
    environment.globals.update(url=url, highlight=highlight, highlight_context=highlight_context)
    environment.globals.update(highlight_passages=highlight_passages, web_address=web_address)
    environment.filters.update(percent=percent, moment=moment)
    environment.tests.update(web_address=is_web_address)
    return environment
