"""Load a package's templates, words and other files."""

import base64
import hashlib
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from mingshi.markup.ids import short_ids

LANGUAGES = ("zh", "en")


@cache
def packaged(package: str, path: str) -> str:
    return files(package).joinpath(path).read_text(encoding="utf-8")


def words_in(table: str, language: str) -> dict[str, str]:
    """`table` is TOML, with each word in all of `LANGUAGES`."""
    return {key: pair[LANGUAGES.index(language)] for key, pair in tomllib.loads(table).items()}


def environment_of(package: str, folder: str) -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package, folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(number="{:,}".format, short_ids=short_ids)
    return environment


def policy(style: str, script: str = "") -> str:
    """Return a content security policy that allows just these to be inline."""
    scripts = f"; script-src {_digest(script)}" if script else ""
    return f"default-src 'none'; base-uri 'none'; style-src {_digest(style)}{scripts}"


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
