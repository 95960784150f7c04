"""From a document's probabilities to its label, and whether a person should look."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from mingshi.default.linking.collective import OTHER, OUT
from mingshi.networks.mlp import Floats

DEFAULT_THRESHOLD = 0.3
# The threshold leans towards a link, but not so far as to make a name of a likely word.
# These weigh Out and Other. A firm's short name is more often a phrase than another firm's.
_AGAINST, _AGAINST_A_FIRM = (1, 2), (0.6, 3.5)
SURE_FROM = 0.7
# Missing a true hit costs far more than looking at a false one.
HIT_POSSIBLE_FROM = 0.015
_CANDIDATES_SHOWN, _LEAST_SHOWN = 5, 0.005


class Verdict(NamedTuple):
    """Outcomes are an entry's position, `OUT` or `OTHER`."""

    outcome: int
    probability: float
    review: bool
    ranking: list[tuple[int, float]]


def verdict(
    links: Floats,
    is_name: float,
    threshold: float,
    needs_a_look: bool = False,
    firms: Collection[int] = (),
) -> Verdict:
    """`links` are the entries' probabilities if the string is a name.

    `needs_a_look` marks the row whatever its probabilities, unless it is no name. `firms` are the
    positions of the entries that are firms.
    """
    hit = is_name * float(links.sum())
    # Other and Out come last, so that their constants index them.
    chances = np.append(is_name * links.astype(np.float64), [1 - is_name, max(is_name - hit, 0)])
    best = int(links.argmax()) if len(links) else None
    # Rival entries make it less sure which one is meant, and no likelier that none is.
    against = np.dot(_AGAINST_A_FIRM if best in firms else _AGAINST, chances[[OUT, OTHER]])
    if best is not None and chances[best] > threshold * (chances[best] + against):
        outcome = best
    else:
        outcome = OUT if is_name >= 0.5 else OTHER
    review = chances[outcome] < SURE_FROM or (outcome < 0 and hit >= HIT_POSSIBLE_FROM)
    review = review or (needs_a_look and outcome != OTHER)
    order = np.argsort(-chances, kind="stable")[:_CANDIDATES_SHOWN].tolist()
    outcomes = [at if at < len(links) else at - len(chances) for at in order]
    shown = [
        at
        for rank, at in enumerate(outcomes)
        if rank < 2 or at == best or chances[at] >= _LEAST_SHOWN
    ]
    ranking = [(at, round(float(chances[at]), 4)) for at in shown]
    return Verdict(outcome, float(chances[outcome]), bool(review), ranking)
