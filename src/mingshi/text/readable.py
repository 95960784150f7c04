"""A text in the forms in which the engine reads it."""

from typing import NamedTuple

from mingshi.text.fold import Codes, fold, from_codes, to_codes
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

    def with_codes(self, codes: Codes) -> "Text":
        return Text(self.written, from_codes(codes), codes)
