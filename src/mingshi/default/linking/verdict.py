"""From a document's probabilities to its label, and whether a person should look."""

from typing import NamedTuple

import numpy as np

from mingshi.default.features.business import are_firms
from mingshi.default.linking.collective import OTHER, OUT, Collective
from mingshi.networks.mlp import Floats

DEFAULT_THRESHOLD = 0.3
# The threshold leans towards a link, but not so far as to make a name of a likely word.
# These weigh Out and Other. A firm's short name is more often a phrase than another firm's, and
# an employer that seems to conflict with a translated entry may be a poor translation.
_AGAINST, _AGAINST_A_FIRM, _AGAINST_A_TRANSLATION = (1.0, 2.0), (0.45, 2.8), (0.3, 2.0)
SURE_FROM = 0.7
# Missing a true hit costs far more than looking at a false one.
HIT_POSSIBLE_FROM = 0.01
_CANDIDATES_SHOWN, _LEAST_SHOWN = 5, 0.005


class Verdict(NamedTuple):
    """Outcomes are an entry's position, `OUT` or `OTHER`."""

    outcome: int
    probability: float
    review: bool
    ranking: list[tuple[int, float]]


def weights_against(collective: Collective) -> Floats:
    """Return the weights of Out and Other against each document and entry."""
    entries, weights = collective.entries, np.full((*collective.allowed.shape, 2), _AGAINST)
    if entries["foreign"].any():
        named = collective.documents["employers"][:, None] > 0
        weights[named & (entries["foreign"] > 0)] = _AGAINST_A_TRANSLATION
    weights[:, are_firms(entries) > 0] = _AGAINST_A_FIRM
    return weights


def verdict(
    links: Floats,
    is_name: float,
    threshold: float,
    against: Floats,
    needs_a_look: bool = False,
) -> Verdict:
    """`links` are the entries' probabilities if the string is a name.

    `needs_a_look` marks the row whatever its probabilities, unless it is no name. `against` is the
    document's row of `weights_against`.
    """
    hit = is_name * float(links.sum())
    # Other and Out come last, so that their constants index them.
    chances = np.append(is_name * links.astype(np.float64), [1 - is_name, max(is_name - hit, 0)])
    best = int(links.argmax()) if len(links) else None
    # Rival entries make it less sure which one is meant, and no likelier that none is.
    rest = 0 if best is None else against[best] @ chances[[OUT, OTHER]]
    if best is not None and chances[best] > threshold * (chances[best] + rest):
        outcome = best
    else:
        outcome = OUT if chances[OUT] >= chances[OTHER] else OTHER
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
