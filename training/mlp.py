"""Fit an MLP with Adam. A feature with a sign can move its log-odds only in that direction."""

from collections.abc import Mapping

import numpy as np
import torch

from mingshi.networks.choices import Choices
from mingshi.networks.mlp import MLP

_HIDDEN = 32


def fit(
    signs: Mapping[str, int],
    choices: Choices,
    steps: int,
    seed: int,
    size: int = 512,
    decay: float = 0.05,
) -> MLP:
    """`signs` has 1, -1 or 0 for each feature, in the order of the choices' columns. `size` is
    a batch's.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    features = choices.columns[:-1]
    mean, spread = features.mean(1, dtype=np.float64), features.std(1, dtype=np.float64) + 0.1
    rows = torch.from_numpy(np.ascontiguousarray(choices.columns.T))
    # Multiplying by this standardises the features, and leaves the last one at 1.
    standard = torch.eye(len(signs) + 1)
    standard[:-1, :-1] /= torch.from_numpy(spread)
    standard[-1, :-1] = -torch.from_numpy(mean / spread)

    direction = torch.tensor([*signs.values(), 0.0])
    sides = torch.tensor([1.0, -1.0]).repeat(_HIDDEN // 2)
    first = (torch.randn(len(signs) + 1, _HIDDEN) * 0.1).requires_grad_()
    second = (sides * 0.1).requires_grad_()
    linear = torch.zeros(len(signs) + 1, requires_grad=True)
    groups = [{"params": [first, second], "weight_decay": decay}, {"params": [linear]}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.015, total_steps=steps)
    bounds = ((first, direction[:, None] * sides), (linear, direction), (second, sides))

    starts = choices.sizes.cumsum() - choices.sizes
    chances = choices.weights.astype(np.float64) / choices.weights.sum(dtype=np.float64)
    for drawn in rng.choice(len(starts), (steps, size), p=chances):
        sizes = choices.sizes[drawn]
        options = np.repeat(starts[drawn] - (sizes.cumsum() - sizes), sizes)
        options += np.arange(sizes.sum())
        x = rows.index_select(0, torch.from_numpy(options))
        logits = (x @ (standard @ first)).relu() @ second + x @ (standard @ linear)
        batch = Choices(x, choices.truth[options], sizes, np.full(size, 1 / size, np.float32))
        logits.backward(torch.from_numpy(batch.loss(logits.detach().numpy())[1]).float())
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        with torch.no_grad():
            for weights, sign in bounds:
                weights.masked_fill_(weights * sign < 0, 0)
    arrays = standard @ first, second, standard @ linear
    return MLP(list(signs), *(array.detach().numpy() for array in arrays))
