"""The linking benchmarks of a data folder."""

import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mingshi import Document, Entry, KnowledgeBase
from mingshi.formats import read_documents
from mingshi.scoring import Labels, read_labels

BAKEOFF_SETS = ("namesakes", "conflated")
SCREENING_SETS = ("watchlist", "companies")
ENGLISH = "lookalikes-english"
REGISTER_SETS = ("lookalikes", ENGLISH, "executives")
PARTS = ("all", "read", "unread")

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
    """`part` chooses among the names of a register: a third were left unread during design."""

    data: Path
    name: str
    part: str = "all"

    @property
    def folder(self) -> Path:
        return self.data / "bench" / self.name.removesuffix("-english")

    @property
    def is_bakeoff(self) -> bool:
        return self.name in BAKEOFF_SETS

    @property
    def kb_path(self) -> Path:
        if self.name in REGISTER_SETS:
            return self.folder / ("kb-english.csv" if self.name == ENGLISH else "kb.csv")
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
        return self._labels("ans" if self.is_bakeoff else "gold.tsv")

    @cached_property
    def unclear(self) -> Labels:
        """True hits whose article does not show the listed post."""
        return self._labels("unclear.tsv") if (self.folder / "unclear.tsv").exists() else {}

    def _labels(self, file: str) -> Labels:
        labels = read_labels(self.folder / file)
        if self.name in REGISTER_SETS and self.part != "all":
            unread = self.part == "unread"
            labels = {pair: to for pair, to in labels.items() if is_unread(pair[0]) == unread}
        if self.name != ENGLISH:
            return labels
        # The two lists share their ids, and rows have the names of the English one.
        by_id = {entry.id: self.kb.group_name(entry.name) for entry in self.kb}
        names = {
            entry.name: by_id[entry.id] for entry in KnowledgeBase.read(self.folder / "kb.csv")
        }
        return {(names[name], doc): to for (name, doc), to in labels.items()}


def is_unread(name: str) -> bool:
    return zlib.crc32(name.encode()) % 3 == 0


def cut_to_post(entry: Entry) -> Entry:
    """Keep one phrase, as real lists do: the present post, else a past one, else an occupation."""
    text = entry.text.replace(entry.name, " ")
    found = (match[1] for rule in _POST_RULES if (match := rule.search(text)))
    return replace(entry, text=next(found, ""))
