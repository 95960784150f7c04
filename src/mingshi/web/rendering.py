"""The templates and their words, shared by the pages and the report."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2

from mingshi.web.highlight import highlight, highlight_context

LANGUAGES = ("zh", "en")


@cache
def asset(name: str) -> str:
    return files("mingshi.web").joinpath("static", name).read_text(encoding="utf-8")


@cache
def words(language: str, file: str = "words.toml") -> dict[str, str]:
    table = tomllib.loads(files("mingshi.web").joinpath(file).read_text(encoding="utf-8"))
    return {key: pair[LANGUAGES.index(language)] for key, pair in table.items()}


def choose_language(accepted: str) -> str:
    """Return the first of our languages in an Accept-Language header, which browsers sort."""
    codes = (each.strip()[:2].lower() for each in accepted.split(","))
    return next((code for code in codes if code in LANGUAGES), "en")


def url(path: str, **query: Any) -> str:
    """Names and ids go in the query, where any character is safe. Empty values are left out."""
    given = {key: value for key, value in query.items() if value}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


def render(template: str, **values: Any) -> str:
    return str(_environment().get_template(template).render(values))


@cache
def _environment() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mingshi.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(url=url, highlight=highlight, highlight_context=highlight_context)
    environment.filters.update(number="{:,}".format, percent="{:.0%}".format)
    return environment
