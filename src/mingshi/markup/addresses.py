"""The columns that may be shown as links."""

import re
from collections.abc import Mapping
from typing import Any

_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_ADDRESS_HEADER = re.compile("^(?:url|link)$|原文|^(?:链接|网址)$", re.IGNORECASE)


def is_web_address(value: object) -> bool:
    return isinstance(value, str) and bool(_WEB_ADDRESS.fullmatch(value.strip()))


def web_address(columns: Mapping[str, Any]) -> str:
    """Return a document's address, whatever its column is called."""
    headers = sorted(columns, key=lambda header: not _ADDRESS_HEADER.search(header))
    return next((columns[each].strip() for each in headers if is_web_address(columns[each])), "")
