"""The templates and their words, shared by the pages and the report."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2

from mingshi.web.highlight import highlight, highlight_context, highlight_passages

LANGUAGES = ("zh", "en")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_ADDRESS_HEADER = re.compile("^(?:url|link)$|原文|^(?:链接|网址)$", re.IGNORECASE)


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


def is_web_address(value: object) -> bool:
    return isinstance(value, str) and bool(_WEB_ADDRESS.fullmatch(value.strip()))


def web_address(columns: Mapping[str, Any]) -> str:
    """Return a document's address, whatever its column is called."""
    headers = sorted(columns, key=lambda header: not _ADDRESS_HEADER.search(header))
    return next((columns[each].strip() for each in headers if is_web_address(columns[each])), "")


def moment(at: str) -> str:
    return f"{at[:16].replace('T', ' ')} UTC"


def percent(probability: float) -> str:
    """Only what is certain reads as 100%."""
    return f"{probability if probability == 1 else min(probability, 0.99):.0%}"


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
    environment.globals.update(highlight_passages=highlight_passages, web_address=web_address)
    environment.filters.update(number="{:,}".format, percent=percent, moment=moment)
    environment.tests.update(web_address=is_web_address)
    return environment
