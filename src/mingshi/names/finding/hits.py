"""What the finders of spellings return."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from mingshi.names.guesses import SURE_BEARERS, Guess, Kind
from mingshi.records import Span

# Words of one character that often follow a name.
AFTER_A_NAME = frozenset("和与同及等在于为是对向也将曾已则还又就才都说称道任系因从由以被把一家")


class Hit(NamedTuple):
    """Where a text may spell the name or alias whose `name_key` is `listed`.

    `key` says how, and `spelling_of` reads it. A `doubtful` hit hides no name that lies inside it.
    """

    listed: str
    span: Span
    key: str
    doubtful: bool = False

    @staticmethod
    def guessed(kind: Kind, listed: str, span: Span, bearers: float) -> "Hit":
        doubtful = kind == Kind.DOUBTFUL or bearers > SURE_BEARERS
        return Hit(listed, span, Guess(kind, listed, bearers).key, doubtful)


class Spotter(Protocol):
    """Finds one kind of spelling. It goes to worker processes, so it can be pickled."""

    def find(self, text: str, folded: str, hits: list[Hit]) -> Iterable[Hit]:
        """Return the hits so far, less any that it rules out, and its own."""
