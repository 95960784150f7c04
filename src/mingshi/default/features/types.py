"""Person, place, organisation or thing: from the recogniser, the entry, or else the meaning."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.pairing import Pairing
from mingshi.default.table import TYPES
from mingshi.facts.record import ORGANISATION, PERSON, PLACE, THING, TYPE

THINGS = (PLACE, ORGANISATION, THING)


def same_type(own: Mapping[str, Any], theirs: Mapping[str, Any], among: Sequence[str]) -> Any:
    return np.array([own[kind] for kind in among]).T @ np.array([theirs[kind] for kind in among])


def _extract(draft: Draft) -> None:
    for claim in draft.clues.record.of(TYPE):
        draft.signal(claim.value, 1)


def _compare(pairing: Pairing) -> Iterator[Feature]:
    own, theirs = pairing.left.types, pairing.right.types
    yield raises("type match", same_type(own, theirs, TYPES))
    yield raises("type guess match", same_type(pairing.left.guessed_types, theirs, TYPES))
    yield raises("type of thing match", same_type(own, theirs, THINGS))
    for kind in (PERSON, ORGANISATION):
        yield Feature(f"type {kind}", own[kind][:, None])
        yield Feature(f"type their {kind}", theirs[kind])


KIND = Kind("type", _compare, _extract)
