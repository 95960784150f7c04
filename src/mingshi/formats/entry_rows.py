"""From one row of a table to its entries, and from several rows about one bearer to one entry."""

import datetime
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from mingshi.errors import MingshiError
from mingshi.formats.grid import ROW_NUMBER
from mingshi.formats.headers import GIVEN_NAMES, SURNAMES, Schema, header_key
from mingshi.formats.rows import as_text
from mingshi.names.cells import read_name_cell, split_aliases
from mingshi.names.shapes import is_organisation
from mingshi.records import Entry, content_id
from mingshi.text.fold import CHINESE, name_key

_Role = Literal["position", "aliases", "translation", "other name", "firm's name", "description"]

# These say where a row stands, which describes nobody.
_POSITION_HEADERS = {ROW_NUMBER, "序号", "行号", "no", "index", "unnamed0"}
_LANGUAGE = "[中英外俄日韩]文|[繁简]体|拼音|zh|cn|en|chinese|english|latin|original|native|pinyin"
_TRANSLATION = re.compile(
    rf"(?:{_LANGUAGE})(?:姓名|名称|名字|名|全[称名]|(?:full)?name)|(?:姓名)?拼音|pinyin"
    rf"|(?:姓名|名称|name)\(?(?:in)?(?:{_LANGUAGE}|nonlatinscript)\)?"
)
_OTHER_NAME = (
    "[别化笔艺网原本又译]名|[别昵简全]称|[绰外]号|(?:曾用|其他|原)(?:姓名|名称|名字|名)|[中英]文简称|alias(?:es)?|[af]ka"
    "|(?:former|previous|other|alternate|alternative|alt|nick|short|pen)names?|alsoknownas|abbreviation"
)
_OTHER_NAMES = re.compile(rf"(?:(?:{_OTHER_NAME})[\d一二三四五]*[/、,或及和]?)+")
_FIRM = "公司|企业|机构|单位|证券|股票"
_FIRMS_NAME = re.compile(rf"(?:{_FIRM})(?:简称|全称|曾用名|英文名称?)|(?:证券|股票)名称")
_MONTH_HEADER = re.compile(r"(?i)年\s*月(?!\s*日)|month")
_SEX_HEADERS = {"性别", "sex", "gender"}
# Excel keeps 15 digits of a number, and an identity number has 18.
_KEPT_DIGITS, _SHORTEST_CUT = 15, 1e17


def row_entries(values: Mapping[str, Any], schema: Schema) -> tuple[list[Entry], bool]:
    """Return an entry for each bearer that the row names, and whether the row gave them an id."""
    headers, others = schema.layout(tuple(values))
    fields = {field: _cell_text(values[header]) for field, header in headers.items()}
    name_parts = _name_parts(headers["name"], others)
    if name_parts:
        fields["name"] = _whole_name(
            fields["name"], *(_cell_text(values.get(h)) for h in name_parts)
        )
    bearers = read_name_cell(fields["name"])
    aliases = split_aliases(fields["aliases"]) if fields.get("aliases") else ()
    names: list[str] = []
    columns, content = [], []
    for header in others:
        role = _role(header, headers["name"], schema)
        if role == "position" or header in name_parts or not (value := _cell_text(values[header])):
            continue
        if role == "aliases":
            aliases += split_aliases(value)
            continue
        content.append(value)
        if role == "translation" and not bearers:
            bearers = read_name_cell(value)
        elif role == "description" or (
            role == "firm's name" and not (bearers and is_organisation(bearers[0].name))
        ):
            columns.append((str(header), _as_shown(values[header], str(header)) or value))
        else:
            names += split_aliases(value)
    if not bearers:
        raise MingshiError("the name is empty")
    entries = []
    for name, own_aliases, note, sex in bearers:
        text = (
            "；".join(filter(None, (note, fields.get("text")))) if note else fields.get("text", "")
        )
        entry_id = fields.get("id") or content_id(name, text, *aliases, *sorted(content))
        more = (
            each for each in dict.fromkeys((*own_aliases, *names)) if each not in (name, *aliases)
        )
        spelt = (*aliases, *more) if own_aliases or names else aliases
        # An honorific alone would make a bare name seem described.
        says_sex = (
            sex and (text or columns) and _SEX_HEADERS.isdisjoint(header_key(h) for h, _ in columns)
        )
        described = (*columns, ("性别", sex)) if says_sex else tuple(columns)
        entries.append(Entry(entry_id, name, text, spelt, fields.get("type", ""), described))
    return entries, bool(fields.get("id"))


def merged(entries: Sequence[Entry]) -> Entry:
    """Join rows that repeat an id and a name. Cells keep their order, so that posts pair up."""
    rows = list(dict.fromkeys(entries))
    cells: dict[str, list[str]] = {}
    for header, value in (column for row in rows for column in row.columns):
        cells.setdefault(header, []).append(value)
    return Entry(
        rows[0].id,
        rows[0].name,
        "；".join(dict.fromkeys(row.text for row in rows if row.text)),
        tuple(dict.fromkeys(alias for row in rows for alias in row.aliases)),
        next((row.type for row in rows if row.type), ""),
        tuple((h, "; ".join(each) if len(set(each)) > 1 else each[0]) for h, each in cells.items()),
    )


@lru_cache(maxsize=256)
def _name_parts(name_header: str, others: tuple[str, ...]) -> tuple[str, ...]:
    """Return the headers of the surname and any middle name, if the name's may be a given name."""
    keys = {header_key(str(header)): header for header in reversed(others)}
    surnames = [header for key, header in keys.items() if key in SURNAMES]
    may_be_given = header_key(name_header) in (*GIVEN_NAMES, "name")
    if not surnames or not may_be_given or not GIVEN_NAMES.isdisjoint(keys):
        return ()
    return surnames[-1], *(header for key, header in keys.items() if key.startswith("middlename"))


def _whole_name(given: str, surname: str, *middle: str) -> str:
    if not given or not surname:
        return given or surname
    if CHINESE.search(surname):
        return given if given.startswith(surname) and given != surname else surname + given
    words = given.lower().replace(",", " ").split()
    if CHINESE.search(given) or (len(words) > 1 and surname.lower() in words):
        return given
    return " ".join(filter(None, (f"{surname},", given, *middle)))


def _cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    text = as_text(value).strip()
    if isinstance(value, float) and value >= _SHORTEST_CUT and text.isdigit():
        return text[:_KEPT_DIGITS].ljust(len(text), "0")
    return text


def _as_shown(value: Any, header: str) -> str:
    """Excel keeps 1965年3月 as the first of March, a day that nobody typed."""
    is_month = isinstance(value, datetime.date) and value.day == 1 and _MONTH_HEADER.search(header)
    return f"{value.year}-{value.month:02}" if is_month else ""


@lru_cache(maxsize=1024)
def _role(header: object, name_header: str, schema: Schema) -> _Role:
    key, name = header_key(str(header)), header_key(name_header)
    if key in _POSITION_HEADERS:
        return "position"
    if schema.means(str(header), "aliases"):
        return "aliases"
    spelt = name_key(str(header)).replace("_", "")
    are_personal = key != name and {key, name} <= {"name", "fullname", "姓名", "名字", "人名"}
    # Beside 姓名（英文）, plain 姓名 is the translation; but 姓名（配偶） is somebody else.
    if are_personal or _TRANSLATION.fullmatch(spelt) or (spelt == name and header != name_header):
        return "translation"
    if _OTHER_NAMES.fullmatch(key):
        return "other name"
    if _FIRMS_NAME.fullmatch(key):
        return "other name" if re.match(_FIRM, name) else "firm's name"
    return "description"
