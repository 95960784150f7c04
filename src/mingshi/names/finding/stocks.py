"""Where a text plainly has a stock's name, find it however it was shortened (节能风电)."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mingshi.names.finding.form_index import Match
from mingshi.names.firms import LEAST_CHANCE
from mingshi.names.registered import Firm
from mingshi.text.fold import to_codes

_NAME = r"(?:st)?[^\W\d_]{2,4}?(?:股份)?[ab]?"
_CALLED = re.compile(
    rf"(?:^|(?<=[\n *:【。]))({_NAME})"
    r"(?=:|\(s?[hz]?\d{6}|(?:\d+月)?(?:\d+日)?(?:[早午晚]间?)?(?:发布|披露)?公告|半?年报|.季报)"
)
_DECORATION = re.compile(r"^st|(?:股份)?[ab]?$")
_MOST_NAMES, _MOST_FIRMS = 20, 12
_GAP_COST = 0.25


class StockNames:
    def __init__(self, firms: Sequence[Firm]) -> None:
        self._firms = firms

    @cached_property
    def _rows(self) -> tuple[list[str], NDArray[np.uint32], NDArray[np.int32]]:
        """Return the names of the joint-stock firms, and all their characters with their firms."""
        names = [firm.place + firm.body if firm.is_joint_stock else "" for firm in self._firms]
        codes = to_codes("".join(names))
        owners = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, names)))
        order = codes.argsort(kind="stable")
        return names, codes[order], owners[order]

    def find(self, folded: str) -> Iterator[Match]:
        called = dict.fromkeys(found[1] for found in _CALLED.finditer(folded))
        for form in list(called)[:_MOST_NAMES]:
            letters = _DECORATION.sub("", form)
            if (len(letters) > 2 or letters != form) and (chances := self._chances(letters)):
                for found in re.finditer(re.escape(form), folded):
                    yield Match(*found.span(), chances)

    def _chances(self, letters: str) -> dict[int, float]:
        if len(letters) < 2:
            return {}
        names, codes, owners = self._rows
        wanted = to_codes(letters)
        ranges = zip(codes.searchsorted(wanted), codes.searchsorted(wanted, "right"), strict=True)
        first, *others = sorted((owners[start:end] for start, end in ranges), key=len)
        for having in others:
            first = first[having.take(having.searchsorted(first), mode="clip") == first]
        chances = {
            number: LEAST_CHANCE / 4 * _GAP_COST**gaps
            for number in set(first.tolist())
            if (gaps := _gaps(letters, names[number], len(self._firms[number].place))) is not None
        }
        return chances if len(chances) <= _MOST_FIRMS else {}


def _gaps(letters: str, name: str, body_start: int) -> int | None:
    """Count the jumps that spell the letters, from near the name's start. Halves may be swapped."""
    if len(letters) == 4 and name.startswith(letters[2:] + letters[:2], body_start):
        return 0
    found = re.search(".*?".join(f"({re.escape(letter)})" for letter in letters), name)
    if not found or found.start() > body_start + 2:
        return None
    places = [found.start(at + 1) for at in range(len(letters))]
    jumps = sum(b - a > 1 for a, b in pairwise(places))
    return jumps + (places[0] not in (0, body_start))
