"""Decide which documents are about several bearers. Each bearer is then one reading."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from mingshi.default.clues import Clues
from mingshi.default.features.name import written_differently
from mingshi.default.linking.candidates import Candidates
from mingshi.engine import Profile
from mingshi.networks.mlp import against_out
from mingshi.support.batching import bundled

_RIVALS_AT_ONCE = 40
_SURE = 0.6
# Two mentions in one document nearly always mean one bearer, unless the entries say otherwise.
_APART, _APART_IF_ONE_FITS, _APART_IF_BOTH_FIT = -4.5, -3.0, 2.0


class Reading(NamedTuple):
    profile: Profile[Clues]
    bearer: int = 0


def readings(
    profiles: Sequence[Profile[Clues]], candidates: Candidates, ruled_apart: Collection[str]
) -> list[Reading]:
    doubtful = (profile for profile in profiles if profile.clues.rivals)
    batches = bundled(doubtful, lambda profile: len(profile.clues.rivals), _RIVALS_AT_ONCE)
    grouped = dict(chain.from_iterable(_grouped(batch, candidates) for batch in batches))
    found = []
    for profile in profiles:
        rivals, groups = profile.clues.rivals, grouped.get(profile.doc, [])
        if len(groups) == 1 and profile.doc in ruled_apart:
            groups = [[at] for at in range(len(rivals))]
        if len(groups) < 2:
            found.append(Reading(profile))
            continue
        for bearer, group in enumerate(groups):
            _, context, clues = rivals[group[0]]
            mentions = tuple(sorted(chain.from_iterable(rivals[at].mentions for at in group)))
            part = replace(profile, mentions=mentions, context=context, clues=clues)
            found.append(Reading(part, bearer))
    return found


def _grouped(
    profiles: Sequence[Profile[Clues]], candidates: Candidates
) -> Iterator[tuple[str, list[list[int]]]]:
    """Yield each document's rivals, grouped by bearer."""
    rivals = [rival.clues for profile in profiles for rival in profile.clues.rivals]
    collective = candidates.collective(rivals, alone=True)
    beliefs = np.pad(against_out(collective.own_link), ((0, 0), (0, 1)))
    fits, are_names = beliefs.max(1) > _SURE, collective.is_name > _SURE
    fitting = (fits[:, None].astype(int) + fits) * (beliefs @ beliefs.T < 0.1)
    bars = np.array([_APART, _APART_IF_ONE_FITS, _APART_IF_BOTH_FIT])[fitting]
    apart = (collective.own_pair < bars) & are_names[:, None] & are_names
    apart |= written_differently(collective.documents, range(len(rivals)))
    first = 0
    for profile in profiles:
        groups: list[list[int]] = []
        for at in range(len(profile.clues.rivals)):
            row = apart[first + at, first:]
            if home := next((group for group in groups if not row[group].any()), None):
                home.append(at)
            else:
                groups.append([at])
        first += len(profile.clues.rivals)
        yield profile.doc, groups
