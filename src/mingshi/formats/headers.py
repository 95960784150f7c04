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
    "name": "name 姓名 名称 名字 人名 中文名 公司名称 企业名称 机构名称 实体名称 full_name",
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
            raise MingshiError(f"{option}: {min(unknown)!r} is none of {', '.join(headers)}")
        self._known = {field: known.split() for field, known in headers.items()}
        self._required = required
        self._option = option
        self._chosen = chosen
        self.layout = lru_cache(maxsize=256)(self._layout)

    @classmethod
    def of_entries(cls, columns: Mapping[str, str] | None = None) -> "Schema":
        return cls(_ENTRY_HEADERS, "name", "--kb-column", columns or {})

    @classmethod
    def of_documents(cls, columns: Mapping[str, str] | None = None) -> "Schema":
        return cls(_DOCUMENT_HEADERS, "text", "--column", columns or {})

    def fit(self, cells: Iterable[str]) -> int:
        """Return how many fields the cells name: 0 if they cannot be a header."""
        fields = self._match(cells)
        return len(fields) if self._required in fields else 0

    def means(self, header: str, field: str) -> bool:
        return header_key(header) in map(header_key, self._known[field])

    def missing(self, headers: Iterable[str], field: str | None = None) -> str:
        field = field or self._required
        wanted = [self._chosen[field]] if field in self._chosen else self._known[field][:3]
        found = ", ".join(str(header)[:20] for header in list(headers)[:12])
        return (
            f"no column is called {' or '.join(wanted)} (found: {found}); "
            f"name it with {self._option} {field}=HEADER"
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
        return fields
