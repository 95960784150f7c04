"""What each kind of evidence is extracted from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Clues
from mingshi.default.terms import Found, Terms
from mingshi.recognize.decode import Marked
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.readable import Text

MENTIONS_READ, MENTIONS_MASKED = 8, 500


@dataclass
class Draft:
    """One bearer's text, and clues that have only their record and what the recogniser said.

    `nearby` is what the tagger found. The encoder reads `view`, and keywords come from `wide`. A
    kind of evidence adds to the clues, to `terms` or to `strings`.
    """

    clues: Clues
    text: Text
    mentions: Sequence[Span]
    nearby: Sequence[Marked]
    view: Excerpt
    wide: Excerpt
    is_entry: bool = False
    terms: list[Terms] = field(default_factory=list)
    strings: list[Found] = field(default_factory=list)

    @cached_property
    def named(self) -> NDArray[np.bool_]:
        """Which characters of `wide` are the name's."""
        return self.wide.within(self.mentions[:MENTIONS_MASKED])

    def signal(self, name: str, value: float) -> None:
        if value:
            self.clues.signals[name] = float(value)
