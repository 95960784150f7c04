"""The keys of spellings that a finder inferred. Such a key says all that the finder concluded."""

from enum import StrEnum
from typing import NamedTuple

# An inferred spelling with more bearers than this may well be something else's.
SURE_BEARERS = 1.3


class Kind(StrEnum):
    SHORT = "short"  # A short or altered name of a firm or an institution.
    DOUBTFUL = "doubtful"  # The same, where it may be a word or a piece of another name.
    MASK = "mask"  # 王某, 王*平, 王董事长.
    SPLIT = "split"  # 林市長志遠.
    PARTS = "parts"  # The first and the last of a foreign name.
    PART = "part"
    SOUNDED = "sounded"  # 王建平, for a listed WANG Jianping.
    ROMANISED = "romanised"  # Jianping Wang, for a listed 王建平 or WANG Jianping.


_KINDS = frozenset(Kind)


class Guess(NamedTuple):
    """`listed` is the key of the name or alias that the text stands for."""

    kind: Kind
    listed: str
    bearers: float

    @property
    def key(self) -> str:
        return f"{self.kind} {self.listed} {self.bearers:.2g}"


def guess_in(key: str) -> Guess | None:
    """No name's own key has a space."""
    kind, *rest = key.split(" ")
    if len(rest) != 2 or kind not in _KINDS:
        return None
    return Guess(Kind(kind), rest[0], float(rest[1]))


def is_sounded(key: str) -> bool:
    """Whether the text has characters where the list has only letters, which others share."""
    return key.startswith(f"{Kind.SOUNDED} ")


def is_a_persons(key: str) -> bool:
    """Whether the finder saw a form that only a person's name takes."""
    return key.startswith((f"{Kind.MASK} ", f"{Kind.SPLIT} "))


def listed_key(key: str) -> str:
    """Return the key of the listed name or alias behind any key of a sighting."""
    return guess.listed if (guess := guess_in(key)) else key
