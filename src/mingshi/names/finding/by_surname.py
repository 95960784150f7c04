"""Find 邵明远 for a listed M. Y. Shao, Kevin Shao or 邵*远, where something points to the entry."""

import re
from functools import cached_property

import numpy as np

from mingshi.names.bearers import bearers_of, surname_share
from mingshi.names.finding.hidden import MaskedRoll
from mingshi.names.finding.hits import Hit
from mingshi.names.finding.pointers import Surroundings
from mingshi.names.guesses import Kind
from mingshi.names.latin.roll import LatinRoll
from mingshi.names.latin.screen import log_odds, strings_at
from mingshi.text.fold import to_codes

_LEAST_ODDS = -1.0


class PartialNameSpotter:
    def __init__(self, roll: LatinRoll | MaskedRoll) -> None:
        self._roll = roll

    @cached_property
    def _surnames(self) -> re.Pattern[str]:
        listed = "".join(each for each in self._roll.by_surname if len(each) == 1)
        return re.compile(f"[{listed}](?=.)" if listed else "(?!)")

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        places = [found.start() for found in self._surnames.finditer(folded)]
        if not places:
            return hits
        codes = to_codes(folded)
        starts, sizes = strings_at(codes, np.array(places))
        ranked = zip(log_odds(codes, starts, sizes), starts.tolist(), sizes.tolist(), strict=True)
        ends = {start: start + size for odds, start, size in sorted(ranked) if odds > _LEAST_ODDS}
        meant: dict[str, set[str]] = {}
        for start, end in sorted(ends.items()):
            name, around = folded[start:end], Surroundings.of(folded, (start, end))
            meant.setdefault(name, set()).update(self._roll.pointed_to(name[0], name[1:], around))
        guesses = [
            Hit.guessed(Kind.MASK, key, found.span(), bearers_of(3, surname_share(name[0])))
            for name, keys in meant.items()
            for key in sorted(keys)
            for found in re.finditer(name, folded)
        ]
        return [*hits, *guesses]
