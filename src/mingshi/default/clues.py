"""What the engine knows of one bearer, from a document or from an entry."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.text.fold import from_codes, to_codes

Floats = NDArray[Any]
Terms = NDArray[np.void]


class Channel(IntEnum):
    """A kind of term. Terms match only within their channel. `OWN_` ones describe the bearer."""

    PHRASE = 0
    KEYWORD = auto()
    PERSON = auto()
    ORGANISATION = auto()
    WORK = auto()
    PROVINCE = auto()
    CITY = auto()
    OWN_TITLE = auto()
    OWN_ORGANISATION = auto()
    OWN_NATION = auto()
    OWN_PROVINCE = auto()
    OWN_CITY = auto()
    OWN_FULL_NAME = auto()


class Fact(IntEnum):
    """A number about the bearer; 0 means unknown. The first six follow `Use`."""

    PERSON = 0
    PLACE = auto()
    ORGANISATION = auto()
    OTHER_NAME = auto()
    PIECE = auto()
    WORD = auto()
    MEAN_NAME_PROBABILITY = auto()
    SPANS = auto()
    BOUND_HERE = auto()
    BOUND_IN_NEWS = auto()
    STRADDLED = auto()
    CLASSED = auto()
    LENGTH = auto()
    GENDER = auto()
    BORN = auto()
    DIED = auto()
    YEAR = auto()
    ACTS = auto()
    RANK = auto()
    RANK_AROUND = auto()
    FIRM = auto()
    NAME_SIZE = auto()
    NAME_RARITY = auto()
    NAME_IN_NEWS = auto()


TERM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("start", "<u4"), ("size", "u1")])
CHANNEL_SHIFT = 28
_KEY_SPACE = (1 << CHANNEL_SHIFT) - 57
_LONGEST_TERM = 255


def strongest(
    channel: Any, keys: Any, weights: Any, starts: Any, ends: Any, limit: int | None = None
) -> Terms:
    """Make each key's heaviest term, for at most `limit` keys, in order of key."""
    keys = keys % _KEY_SPACE + (np.int64(channel) << CHANNEL_SHIFT)
    weights = weights.astype(np.float16)
    # Positive floats order as their bits do, and among equals the earlier term wins.
    ranks = (0x7FFF - weights.view(np.int16)).astype(np.int64) << 16 | np.arange(len(keys)) & 0xFFFF
    order = (keys << 31 | ranks).argsort()
    in_order, is_first = keys[order], np.ones(len(keys), dtype=bool)
    is_first[1:] = in_order[1:] != in_order[:-1]
    kept = order[is_first]
    if limit is not None and len(kept) > limit:
        ranks = ranks[kept]
        kept = kept[ranks < np.partition(ranks, limit)[limit]]
    made = np.empty(len(kept), dtype=TERM)
    made["key"], made["weight"], made["start"] = keys[kept], weights[kept], starts[kept]
    made["size"] = np.minimum((ends - starts)[kept], _LONGEST_TERM)
    return made


def string_terms(found: Iterable[tuple[Channel, str, float, int, int]]) -> Terms:
    """Make terms from their channel, the string to match on, a weight, a start and an end."""
    rows = [(int(channel), zlib.crc32(key.encode()), *rest) for channel, key, *rest in found]
    if not rows:
        return np.empty(0, dtype=TERM)
    channels, keys, weights, starts, ends = map(np.array, zip(*rows, strict=True))
    return strongest(channels, keys, weights, starts, ends)


def joined(parts: Iterable[Terms]) -> Terms:
    # NumPy would copy them field by field.
    return np.frombuffer(b"".join(part.data for part in parts), dtype=TERM)


def written(text: str, found: Terms) -> str:
    """Return the terms as the text writes them, end to end."""
    sizes = found["size"].astype(np.int64)
    offsets = np.repeat(found["start"] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    first, last = (int(offsets.min()), int(offsets.max())) if len(offsets) else (0, 0)
    return from_codes(to_codes(text[first : last + 1])[offsets - first])


class Quote(NamedTuple):
    start: int
    text: str


class Rival(NamedTuple):
    """One of two readings of a document that may be about two bearers."""

    mentions: tuple[Span, ...]
    context: str
    clues: "Clues"


@dataclass(slots=True)
class Clues:
    """`meaning` holds unit vectors for the bearer and for the whole text's topic, then the part
    of the first that is owed to each of `telling_words`.

    `role` says who the bearer is, and `setting` is the text that made the string a name or not.
    `spellings` are the keys of the name and aliases that the document uses.
    """

    facts: Floats
    terms: Terms
    terms_written: str
    meaning: NDArray[np.float16]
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
        arrays.extend(array.tobytes() for array in (part.facts, part.terms, part.meaning))
        rivals = [(mentions, context, plain(rival)) for mentions, context, rival in part.rivals]
        quotes = [
            quote and tuple(quote) for quote in (part.role, part.setting, *part.telling_words)
        ]
        return [
            len(part.terms),
            part.meaning.shape,
            part.terms_written,
            quotes,
            part.spellings,
            rivals,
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
        count, (rows, width), text, quotes, spellings, rivals = plain
        role, setting, *words = (quote and Quote(*quote) for quote in quotes)
        return Clues(
            take("<f4", len(Fact)),
            take(TERM, count),
            text,
            take("<f2", rows * width).reshape(rows, width),
            words,
            role,
            setting,
            tuple(spellings),
            [Rival(tuple(map(tuple, at)), context, rebuilt(rest)) for at, context, rest in rivals],
        )

    return rebuilt(orjson.loads(data[: offset - 1]))
