"""Fit one stage with Adam. More agreement can only raise its log-odds, and conflict lower them."""

from collections.abc import Sequence

import numpy as np
import torch

from mingshi.default.learning import Choices
from mingshi.default.perceptron import Perceptron

_HIDDEN, _STEPS, _BATCH = 32, 2400, 512
_DECAY = 0.05


def fit(names: Sequence[str], choices: Choices, networks: int) -> Perceptron:
    """Average several networks into one: there are few bearers, so each alone is erratic."""
    parts = [_fit_one(names, choices, seed) for seed in range(networks)]
    first, second, linear = zip(*parts, strict=True)
    return Perceptron(
        list(names), np.hstack(first), np.hstack(second) / networks, np.mean(linear, 0)
    )


def _fit_one(names: Sequence[str], choices: Choices, seed: int) -> list[np.ndarray]:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    features = choices.columns[:-1]
    mean, spread = features.mean(1, dtype=np.float64), features.std(1, dtype=np.float64) + 0.1
    rows = torch.from_numpy(np.ascontiguousarray(choices.columns.T))
    # Multiplying by this standardises the features, and leaves the last one at 1.
    standard = torch.eye(len(names) + 1)
    standard[:-1, :-1] /= torch.from_numpy(spread)
    standard[-1, :-1] = -torch.from_numpy(mean / spread)

    signs = [name.endswith("match") - name.endswith("conflict") for name in names]
    direction = torch.tensor([*signs, 0.0])
    sides = torch.tensor([1.0, -1.0]).repeat(_HIDDEN // 2)
    first = (torch.randn(len(names) + 1, _HIDDEN) * 0.1).requires_grad_()
    second = (sides * 0.1).requires_grad_()
    linear = torch.zeros(len(names) + 1, requires_grad=True)
    groups = [{"params": [first, second], "weight_decay": _DECAY}, {"params": [linear]}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.015, total_steps=_STEPS)

    starts = choices.sizes.cumsum() - choices.sizes
    chances = choices.weights.astype(np.float64) / choices.weights.sum(dtype=np.float64)
    for drawn in rng.choice(len(starts), (_STEPS, _BATCH), p=chances):
        sizes = choices.sizes[drawn]
        options = np.repeat(starts[drawn] - (sizes.cumsum() - sizes), sizes) + np.arange(
            sizes.sum()
        )
        x = rows[options] @ standard
        logits = (x @ first).relu() @ second + x @ linear
        batch = Choices(x, choices.truth[options], sizes, np.full(_BATCH, 1 / _BATCH, np.float32))
        logits.backward(torch.from_numpy(batch.loss(logits.detach().numpy())[1]).float())
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        with torch.no_grad():
            for weights, sign in (
                (first, direction[:, None] * sides),
                (linear, direction),
                (second, sides),
            ):
                weights[weights * sign < 0] = 0
    arrays = standard @ first, second, standard @ linear
    return [array.detach().numpy() for array in arrays]
