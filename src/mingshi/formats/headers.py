"""Which column holds which field, whatever the user has called it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from mingshi.errors import MingshiError
from mingshi.text.fold import name_key

# Where a table has several of a field's headers, the earliest here wins.
_ENTRY_HEADERS = {
    "id": "id 编号 实体编号 人员编号 entity_id",
    "name": "name 姓名 人员姓名 员工姓名 名称 名字 人名 中文名 "
    "公司名称 企业名称 机构名称 实体名称 full_name",
    "text": "text 简介 描述 介绍 简历 正文 内容 description bio biography",
    "aliases": "aliases alias 别名 别称 曾用名 又名 简称 aka",
    "type": "type 类型",
}
_DOCUMENT_HEADERS = {
    "id": "id doc doc_id 编号 文档编号 文章编号",
    "text": "text 正文 内容 文本 全文 新闻内容 文章内容 content body",
    "title": "title 标题 题目 新闻标题 文章标题 headline",
    "date": "date 日期 发布日期 发布时间 时间 published",
}
# Failing those, a name is under 客户姓名 or the like, if it is nobody else's, or one of these.
_FURTHER_NAMES = (
    "中文名称 chinese_name name_zh name_cn 客户名称 人员名称 主体名称 被执行人 被执行人姓名/名称 "
    "person_name entity_name 公司全称 企业全称 供应商名称 单位名称 company_name 证券简称 股票简称 "
    "英文名 英文名称 english_name name_en"
)
# A list may keep the parts of a name in columns of their own.
SURNAMES = frozenset(("姓", "姓氏", "surname", "lastname", "familyname"))
GIVEN_NAMES = frozenset(
    ("名", "名字", "firstname", "firstnames", "givenname", "givennames", "forename", "forenames")
)
_ANY_NAME = re.compile(
    r"(?!.*(?:配偶|父|母|子女|[亲家]属|联系|经办|填[报表]|制表|法定|法人|代表))\w{1,6}姓名"
)
_TWO_LANGUAGES = re.compile(r"([^\x00-\x7f]+)[/|]?([a-z]+)|([a-z]+)[/|]?([^\x00-\x7f]+)")
_DECORATION = re.compile(r"\(.*\)$|[_*:]")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Return what 标题, 標題 and `标 题（必填）` share."""
    return _DECORATION.sub("", name_key(header))


class Layout(NamedTuple):
    """The header of each field that a table has, and its other headers."""

    fields: dict[str, str]
    others: tuple[str, ...]


class Schema:
    """The fields of an entry or a document. `chosen` names the columns that the user picked."""

    def __init__(
        self, headers: Mapping[str, str], required: str, option: str, chosen: Mapping[str, str]
    ) -> None:
        if unknown := chosen.keys() - headers.keys():
            raise MingshiError(f"{option}`: {min(unknown)!r} is none of {', '.join(headers)}")
        self._known = {field: known.split() for field, known in headers.items()}
        self._required = required
        self._option = option
        self._chosen = chosen
        self.is_of_entries = required == "name"
        self.may_be_bare = self.is_of_entries and not chosen
        # A cell with one of these may start another table below the first.
        self.name_headers = frozenset(self._known["name"] if self.may_be_bare else ())
        self.layout = lru_cache(maxsize=256)(self._layout)

    @classmethod
    def of_entries(cls, columns: Mapping[str, str] | None = None) -> "Schema":
        return cls(_ENTRY_HEADERS, "name", "the KB's `columns=", columns or {})

    @classmethod
    def of_documents(cls, columns: Mapping[str, str] | None = None) -> "Schema":
        return cls(_DOCUMENT_HEADERS, "text", "`columns=", columns or {})

    def fit(self, cells: Iterable[str]) -> int:
        """Return how many fields the cells name: 0 if they cannot be a header."""
        fields = self._match(cells)
        return len(fields) if self._required in fields else 0

    def means(self, header: str, field: str) -> bool:
        return header_key(header) in map(header_key, self._known[field])

    def stands_in(self, header: str, field: str) -> bool:
        """Whether the column may fill a field whose own cell is empty."""
        return field not in self._chosen and self.means(str(header), field)

    def required_header(self, cells: Iterable[str]) -> str:
        return self._match(cells)[self._required]

    def missing(self, headers: Iterable[str], field: str | None = None) -> str:
        field = field or self._required
        wanted = [self._chosen[field]] if field in self._chosen else self._known[field][:2]
        found = ", ".join(str(header)[:20] for header in list(headers)[:12])
        return (
            f"no column is called {' or '.join(wanted)} (found: {found}); "
            f"name it with {self._option}{{{field!r}: HEADER}}`"
        )

    def _layout(self, headers: tuple[str, ...]) -> Layout:
        fields = self._match(headers)
        for field in (self._required, *self._chosen):
            if field not in fields:
                raise MingshiError(self.missing(headers, field))
        return Layout(fields, tuple(each for each in headers if each not in fields.values()))

    def _match(self, headers: Iterable[str]) -> dict[str, str]:
        free = list(headers)
        fields = {}
        wanted = {field: [header] for field, header in self._chosen.items()}
        wanted |= {field: known for field, known in self._known.items() if field not in wanted}
        for field, names in wanted.items():
            for name in names:
                key = header_key(name)
                if alike := [each for each in free if header_key(str(each)[:100]) == key]:
                    fields[field] = name if name in alike else alike[0]
                    free.remove(fields[field])
                    break
        if self._required not in fields and self._required not in self._chosen:
            fields |= self._match_loosely(free, fields)
        return fields

    def _match_loosely(self, free: list[str], taken: Mapping[str, str]) -> dict[str, str]:
        """Read headers in two languages, such as 姓名 Name, and any header that ends in 姓名."""
        keys = {header: header_key(str(header)[:100]) for header in free}
        fields: dict[str, str] = {}
        for header, key in keys.items():
            if both := _TWO_LANGUAGES.fullmatch(key):
                halves = list(filter(None, both.groups()))
                for field in self._known.keys() - taken.keys() - self._chosen.keys():
                    if all(self.means(half, field) for half in halves):
                        fields.setdefault(field, header)
        if self.is_of_entries:
            names = [header for header, key in keys.items() if _ANY_NAME.fullmatch(key)]
            if not SURNAMES.isdisjoint(keys.values()):
                names += (header for header, key in keys.items() if key in GIVEN_NAMES)
            for name in _FURTHER_NAMES.split():
                names += (header for header, key in keys.items() if key == header_key(name))
            if names:
                fields.setdefault("name", names[0])
        return fields
