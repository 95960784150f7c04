"""Fit the chances of heads and tails, over all the ways in which each short name can be made."""

from collections.abc import Sequence

import numpy as np
import torch

from mingshi.names import shortening
from mingshi.names.firms import LEAST_CHANCE
from mingshi.names.shortening import Layout
from mingshi.text.fold import from_codes
from training import corpus
from training.firms.pairs import Pair

_RATE, _DECAY = 0.1, 3.0
# The private firms' short names are brands, which texts use less than they use a stock's name.
_LISTED_WEIGHT = 2.0
_HELD_OUT = 20
_NEVER = -1e4


def fit(pairs: Sequence[Pair], steps: int) -> dict[str, np.ndarray]:
    heads, tails, settings = shortening.lay_out([pair.firm for pair in pairs])
    ways = torch.tensor(list(_ways(pairs, heads, tails)))
    name, head, tail = ways.T
    taught, name_number = name.unique(return_inverse=True)
    shares = torch.tensor([_LISTED_WEIGHT if pairs[at].is_listed else 1.0 for at in taught])
    weights = torch.zeros(1 << shortening.SLOT_BITS, requires_grad=True)
    by_setting = torch.zeros(shortening.SETTINGS, len(shortening.TAILS.sizes), requires_grad=True)
    head_slots, head_mask = _tensors(heads, name)
    tail_slots, tail_mask = _tensors(tails, name)
    tail_mask = tail_mask + _NEVER * torch.tensor(~shortening.IN_ORDER)[head]
    rows = torch.tensor(np.stack(settings, -1).astype(np.int64))[name, head]
    each = torch.arange(len(name))
    optimiser = torch.optim.Adam([weights, by_setting], _RATE)
    for _ in range(steps):
        head_scores = _summed(weights, head_slots) + head_mask
        tail_scores = _summed(weights, tail_slots) + by_setting[rows].sum(1) + tail_mask
        way = head_scores.log_softmax(1)[each, head] + tail_scores.log_softmax(1)[each, tail]
        chances = torch.zeros(len(taught)).index_add(0, name_number, way.exp())
        decay = _DECAY * (weights.square().sum() + by_setting.square().sum() / 2)
        optimiser.zero_grad()
        (decay - (shares * chances.clamp_min(1e-12).log()).sum()).backward()
        optimiser.step()
    fitted = {"features": weights, "settings": by_setting}
    return {key: value.detach().numpy().astype(np.float16) for key, value in fitted.items()}


def figures(pairs: Sequence[Pair], steps: int) -> str:
    """Fit without some of the listed firms, and say how many of their short names it gives."""
    held = [pair for pair in pairs if pair.is_listed and corpus.held_out(pair.name, _HELD_OUT)]
    fitted = fit([pair for pair in pairs if not corpus.held_out(pair.name, _HELD_OUT)], steps)
    firms, heads, tails, _ = shortening.forms_of([each.firm for each in held], LEAST_CHANCE, fitted)
    forms = (from_codes(codes[codes > 0]) for codes in np.hstack([heads, tails]))
    right = {firm for firm, form in zip(firms, forms, strict=True) if form == held[firm].short}
    return (
        f"held-out stocks: {len(right) / len(held):.1%} of short names "
        f"among {len(firms) / len(held):.1f} forms each"
    )


def _summed(weights: torch.Tensor, slots: torch.Tensor) -> torch.Tensor:
    return weights.index_select(0, slots.flatten()).view(slots.shape).sum(-1)


def _tensors(layout: Layout, names: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    slots = torch.tensor(np.stack(layout.features, -1).astype(np.int64))
    return slots[names], _NEVER * torch.tensor(~layout.present)[names]


def _ways(pairs: Sequence[Pair], heads: Layout, tails: Layout) -> list[tuple[int, int, int]]:
    ways = []
    for at, pair in enumerate(pairs):
        its_tails = _strings(tails, at)
        for head, first in _strings(heads, at).items():
            ways += [
                (at, head, tail)
                for tail, second in its_tails.items()
                if (second + first if second == "st" else first + second) == pair.short
                and shortening.IN_ORDER[head, tail]
            ]
    return ways


def _strings(layout: Layout, name: int) -> dict[int, str]:
    present = np.flatnonzero(layout.present[name]).tolist()
    return {at: from_codes(layout.codes[name, at]).rstrip("\0") for at in present}
