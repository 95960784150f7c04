"""How much there is to go on. Little agreement means less where little was said."""

import math
from collections.abc import Iterator

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature, Kind
from mingshi.default.features.pairing import Pairing
from mingshi.text.fold import CHINESE

_LONG_ENTRY = 400


def _extract(draft: Draft) -> None:
    size = len(draft.wide.codes)
    if draft.is_entry:
        size = min(size - sum(end - start for start, end in draft.mentions) - 1, _LONG_ENTRY)
    draft.signal("length", math.log1p(max(size, 0)))
    is_unread = not draft.is_entry and not CHINESE.search(draft.clues.surroundings)
    draft.signal("foreign", draft.clues.record.foreign or is_unread)


def _compare(pairing: Pairing) -> Iterator[Feature]:
    left, right = pairing.left, pairing.right
    yield Feature("amount of text", left["length"][:, None])
    yield Feature("amount of their text", right["length"])
    yield Feature("amount of mentions", left["spans"][:, None])
    if pairing.with_entries:
        yield Feature("entry translated", right["foreign"])


KIND = Kind("amount", _compare, _extract)
