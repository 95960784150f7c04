"""A text in the forms in which the engine reads it."""

from collections.abc import Iterable
from typing import NamedTuple

from mingshi.records import Span
from mingshi.text.fold import Codes, fold, to_codes
from mingshi.text.wraps import with_wraps_marked


class Quote(NamedTuple):
    start: int
    text: str


class Text(NamedTuple):
    """A text as written, and folded both as a string and as codes."""

    written: str
    folded: str
    codes: Codes

    @staticmethod
    def of(written: str) -> "Text":
        folded = with_wraps_marked(fold(written))
        # JSON, and so a store, cannot hold a lone surrogate.
        return Text(written.encode("utf-8", "replace").decode(), folded, to_codes(folded))

    def quote(self, start: int, end: int) -> Quote:
        return Quote(max(start, 0), self.written[max(start, 0) : end])

    def without(self, spans: Iterable[Span]) -> "Text":
        """Blank these spans, which are in order, in the folded forms."""
        codes, pieces, edge = self.codes.copy(), list[str](), 0
        for start, end in spans:
            codes[start:end] = ord(" ")
            pieces += self.folded[edge:start], " " * (end - start)
            edge = end
        return Text(self.written, "".join([*pieces, self.folded[edge:]]), codes)
