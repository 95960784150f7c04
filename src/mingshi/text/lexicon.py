"""The shipped tables of divisions and of the characters in personal names."""

from functools import cache
from typing import Any

import orjson

from mingshi.weights import WEIGHTS


@cache
def lexicon() -> dict[str, Any]:
    tables: dict[str, Any] = orjson.loads((WEIGHTS / "lexicon.json").read_bytes())
    return tables
