"""What the engine knows of one bearer, from a document or from an entry."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from mingshi.default.encoder import DIMENSIONS
from mingshi.default.terms import TERM, Terms
from mingshi.facts.record import Record
from mingshi.records import Span
from mingshi.text.readable import Quote

# The rows of `Clues.vectors`: unit vectors for the bearer, the text's topic and the titles.
MEANING, TOPIC, TITLES, TELLING = range(4)
# The signal of a string that was known to be a name before it was described.
KNOWN_NAME = "known name"


class Rival(NamedTuple):
    """One reading of a document that may be about several bearers."""

    mentions: tuple[Span, ...]
    context: str
    clues: "Clues"


@dataclass(slots=True, eq=False)
class Clues:
    """`signals` are numbers by name, and one that is missing is 0. From row `TELLING` on, `vectors`
    holds the part of the meaning that is owed to each of `telling_words`.

    `surroundings` is folded text in which an employer or a place may stand. `role` says who the
    bearer is, and `setting` is the text that made the string a name or not. `spellings` are the
    keys of the spellings that the document uses.
    """

    signals: dict[str, float]
    record: Record = field(default_factory=Record)
    surroundings: str = ""
    terms: Terms = field(default_factory=lambda: np.empty(0, dtype=TERM))
    terms_written: str = ""
    vectors: NDArray[np.float16] = field(
        default_factory=lambda: np.zeros((TELLING, DIMENSIONS), dtype=np.float16)
    )
    telling_words: list[Quote] = field(default_factory=list)
    role: Quote | None = None
    setting: Quote | None = None
    spellings: tuple[str, ...] = ()
    rivals: list[Rival] = field(default_factory=list)

    def quotes(self, indexes: NDArray[np.int64]) -> Iterator[tuple[int, str]]:
        """Yield the start of each term at these indexes, and how it is written."""
        sizes = self.terms["size"]
        columns = (each[indexes].tolist() for each in (self.terms["start"], sizes, sizes.cumsum()))
        for start, size, end in zip(*columns, strict=True):
            yield start, self.terms_written[end - size : end]


def encode(clues: Clues) -> bytes:
    arrays: list[bytes] = []

    def plain(part: Clues) -> list[Any]:
        arrays.extend(array.tobytes() for array in (part.terms, part.vectors))
        quotes = (part.role, part.setting, *part.telling_words)
        return [
            part.signals,
            part.record.plain(),
            part.surroundings,
            len(part.terms),
            part.terms_written,
            [quote and tuple(quote) for quote in quotes],
            part.spellings,
            [(mentions, context, plain(rival)) for mentions, context, rival in part.rivals],
        ]

    return b"".join([orjson.dumps(plain(clues)), b"\0", *arrays])


def decode(data: bytes) -> Clues:
    offset = data.index(b"\0") + 1

    def take(dtype: Any, count: int) -> Any:
        nonlocal offset
        array = np.frombuffer(data, dtype, count, offset)
        offset += array.nbytes
        return array

    def rebuilt(plain: list[Any]) -> Clues:
        signals, record, surroundings, count, text, quotes, spellings, rivals = plain
        role, setting, *words = (quote and Quote(*quote) for quote in quotes)
        return Clues(
            signals,
            Record.from_plain(record),
            surroundings,
            take(TERM, count),
            text,
            take("<f2", (TELLING + len(words)) * DIMENSIONS).reshape(-1, DIMENSIONS),
            words,
            role,
            setting,
            tuple(spellings),
            [Rival(tuple(map(tuple, at)), context, rebuilt(rest)) for at, context, rest in rivals],
        )

    return rebuilt(orjson.loads(data[: offset - 1]))
