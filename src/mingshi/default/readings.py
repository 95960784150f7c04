"""Decide which documents are about two bearers. Each bearer is then one reading."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mingshi.default.candidates import Candidates
from mingshi.default.clues import Clues
from mingshi.default.perceptron import against_out
from mingshi.engine import Profile

_BATCH = 50
_SURE = 0.6
# Two mentions in one document nearly always mean one bearer, unless the entries say otherwise.
_APART, _APART_IF_ONE_FITS, _APART_IF_BOTH_FIT = -3.5, -2.0, 2.0


class Reading(NamedTuple):
    profile: Profile[Clues]
    bearer: int = 0


def readings(
    profiles: Sequence[Profile[Clues]], candidates: Candidates, ruled_apart: Collection[str]
) -> list[Reading]:
    doubtful = [profile for profile in profiles if profile.clues.rivals]
    apart = set(ruled_apart)
    for first in range(0, len(doubtful), _BATCH):
        apart.update(_about_two(doubtful[first : first + _BATCH], candidates))
    found = []
    for profile in profiles:
        if profile.doc in apart and profile.clues.rivals:
            for bearer, (mentions, context, clues) in enumerate(profile.clues.rivals):
                part = replace(profile, mentions=mentions, context=context, clues=clues)
                found.append(Reading(part, bearer))
        else:
            found.append(Reading(profile))
    return found


def _about_two(profiles: Sequence[Profile[Clues]], candidates: Candidates) -> Iterator[str]:
    rivals = [rival.clues for profile in profiles for rival in profile.clues.rivals]
    joint = candidates.joint(rivals, alone=True)
    beliefs = np.pad(against_out(joint.own_link), ((0, 0), (0, 1)))
    for at, profile in enumerate(profiles):
        both = beliefs[2 * at : 2 * at + 2]
        fitting = int((both.max(1) > _SURE).sum()) * bool(both[0] @ both[1] < 0.1)
        bar = (_APART, _APART_IF_ONE_FITS, _APART_IF_BOTH_FIT)[fitting]
        are_names = joint.is_name[2 * at : 2 * at + 2].min() > _SURE
        if are_names and joint.own_pair[2 * at, 2 * at + 1] < bar:
            yield profile.doc
