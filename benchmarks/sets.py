"""The linking benchmarks of a data folder."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mingshi import Document, Entry, KnowledgeBase
from mingshi.formats import read_documents
from mingshi.scoring import Labels, read_labels

BAKEOFF_SETS = ("namesakes", "conflated")
SCREENING_SETS = ("watchlist", "companies")

_POSTS = (
    "书记|[省市县区州部厅局司院校所队社行馆会事书]长|主席|主任|总理|经理|总裁|委员|常委|教授|研究员|"
    "工程师|院士|教练|运动员|球员|演员|歌手|导演|主持人|作家|诗人|学家|专家"
)
_CLAUSE = r"[^，。；、,;\s（）()]"
_POST_RULES = (
    re.compile(rf"(?:现任|现为|(?:现|目前)效力于)({_CLAUSE}{{2,30}})"),
    re.compile(rf"(?:曾任|担任|历任|效力于)({_CLAUSE}{{2,30}})"),
    re.compile(rf"({_CLAUSE}{{0,25}}(?:{_POSTS}))"),
)


@dataclass(frozen=True)
class BenchSet:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_bakeoff(self) -> bool:
        return self.name in BAKEOFF_SETS

    @property
    def kb_path(self) -> Path:
        return self.folder / ("kb" if self.is_bakeoff else "kb.jsonl")

    @property
    def docs_path(self) -> Path:
        return self.folder / ("docs" if self.is_bakeoff else "docs.jsonl")

    @cached_property
    def kb(self) -> KnowledgeBase:
        return KnowledgeBase.read(self.kb_path)

    @cached_property
    def documents(self) -> list[Document]:
        return list(read_documents([self.docs_path], name_per_folder=self.is_bakeoff))

    @cached_property
    def gold(self) -> Labels:
        return read_labels(self.folder / ("ans" if self.is_bakeoff else "gold.tsv"))


def cut_to_post(entry: Entry) -> Entry:
    """Keep one phrase, as real lists do: the present post, else a past one, else an occupation."""
    text = entry.text.replace(entry.name, " ")
    found = (match[1] for rule in _POST_RULES if (match := rule.search(text)))
    return replace(entry, text=next(found, ""))
