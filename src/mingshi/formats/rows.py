"""What every reader yields, and how the values of cells become plain ones."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from mingshi.formats import limits


class Loss(Enum):
    """How much a flaw costs."""

    UNREADABLE = auto()
    # Passed over, though it could hold documents or entries: a sheet with no header.
    LEFT_OUT = auto()
    # Passed over, and could hold none: a cover sheet.
    IGNORED = auto()
    # Read, which the user may not expect: a hidden sheet.
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Flaw:
    """Stands in for what could not be read, or not as expected."""

    cause: str
    loss: Loss = Loss.UNREADABLE


# What the number counts ("line", "sheet 名单, row"), the number, and the values by header.
# A file that is one document has no unit.
Row = tuple[str, int, Mapping[str, Any] | Flaw]


def locate(label: str, unit: str, number: int, cause: object) -> str:
    return f"{label}, {unit} {number}: {cause}" if unit else f"{label}: {cause}"


def plain(value: Any, depth: int = 0) -> Any:
    """Return a value that JSON can hold. Excel's 17.0 is 17, and its midnight is a date."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        # Beyond 15 digits, `int` alone would make up digits that the cell never showed.
        return int(Decimal(str(value))) if value.is_integer() and abs(value) < 1e21 else value
    if isinstance(value, Mapping | list | tuple):
        limits.check(depth + 1, limits.NESTING, "levels of nesting")
        if isinstance(value, Mapping):
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, from a data frame
        return plain(value.tolist(), depth)
    if str(value) in ("NaT", "<NA>"):  # pandas' missing values
        return None
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)


def as_text(value: Any, separator: str = "、") -> str:
    if isinstance(value, str):
        return value
    value = plain(value)
    if isinstance(value, dict):
        return "；".join(f"{key}：{as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return separator.join(map(as_text, value))
    return "" if value is None else str(value)
