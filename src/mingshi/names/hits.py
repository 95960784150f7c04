"""What the finders of spellings return."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from mingshi.records import Span


class Hit(NamedTuple):
    """Where a text may spell the name or alias whose `name_key` is `listed`.

    `key` says how, and `spelling_of` reads it. A `doubtful` hit hides no name that lies inside it.
    """

    listed: str
    span: Span
    key: str
    doubtful: bool = False


class Spotter(Protocol):
    """Finds one kind of spelling. It goes to worker processes, so it can be pickled."""

    def find(self, text: str, folded: str, hits: list[Hit]) -> Iterable[Hit]:
        """Return the hits so far, less any that it rules out, and its own."""
