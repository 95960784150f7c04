"""What is scored: one label for each name and document."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from mingshi.errors import MingshiError
from mingshi.records import Kind, Link

_OUT = re.compile(r"out_\d+", re.IGNORECASE)


class Label(NamedTuple):
    """`id` is the entry's or the Out cluster's. Kind `no` means only "not linked"."""

    kind: Kind | Literal["no"]
    id: str = ""

    @staticmethod
    def parse(text: str, kind: str = "") -> "Label":
        """Read a label as it is written. Without a `kind`, its look decides."""
        match kind.lower() or _kind_by_look(text):
            case "entity":
                return Label("entity", text)
            case "out":
                return Label("out", text.capitalize() if _OUT.fullmatch(text) else text)
            case "other":
                return NOT_A_NAME
            case "no":
                return Label("no")
        raise MingshiError(f"the kind {kind[:20]!r} is none of entity, out, other and no")

    def __str__(self) -> str:
        return self.id or self.kind.capitalize()


NOT_A_NAME = Label("other")
Pair = tuple[str, str]
Labels = Mapping[Pair, Label]


def labels_of(links: Iterable[Link]) -> dict[Pair, Label]:
    """Return the main bearers' labels, by name and document."""
    main = (link for link in links if not link.bearer)
    return {(link.name, link.doc): Label.parse(link.label, link.kind) for link in main}


def _kind_by_look(text: str) -> str:
    if text.lower() in ("other", "no"):
        return text.lower()
    return "out" if _OUT.fullmatch(text) else "entity"
