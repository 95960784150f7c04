"""Find the names in a list that has no header."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from mingshi.names.cells import looks_like_name
from mingshi.names.shapes import looks_like_person
from mingshi.text.fold import name_key

_TITLE = re.compile(
    r"(?:名单|名册|名录|列表|清单|[览总息记计]表|list|names|people|persons)(?:\(.*\))?:?$"
)
_HEADER = re.compile(
    r"序号|编号|单位|公司|职[务位]|性别|备注|部门|类[型别]|.*(?:日期|年月|号码)|id|no|title|position|company|notes?"
)
_NAME_SHARE = 0.7


class BareLayout(NamedTuple):
    """The headers that the list could have had, and its first row below any title."""

    headers: list[str]
    start: int


def bare_layout(rows: Sequence[Sequence[str]]) -> BareLayout | None:
    start = 0
    while start < len(rows) and _is_title(rows[start]):
        start += 1
    columns = list(zip_longest(*rows[start:], fillvalue=""))
    filled = [index for index, cells in enumerate(columns) if any(cells)]
    named = [index for index in filled if _share(columns[index]) >= _NAME_SHARE]
    if not named or any(_HEADER.fullmatch(name_key(cell)) for cell in rows[start]):
        return None
    # Above several columns, a first row that names nobody is a header of unknown words.
    if len(filled) > 1 and not looks_like_name(columns[named[0]][0]):
        return None
    if named == filled and all(looks_like_person(columns[index][0]) for index in named):
        return BareLayout(
            ["name" if index in named else "" for index in range(len(columns))], start
        )
    return BareLayout(["name" if index == named[0] else "" for index in range(len(columns))], start)


def _is_title(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) == 1 and bool(_TITLE.search(name_key(filled[0])))


def _share(cells: Sequence[str]) -> float:
    filled = list(filter(None, cells))
    return sum(map(looks_like_name, filled)) / len(filled)
