"""The encoder's two networks in PyTorch; `mingshi.default.encoder` runs their `arrays`."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mingshi.default.encoder import DIMENSIONS
from mingshi.default.views import DILATIONS, GRAM_SIZES, PLACES
from mingshi.text.terms import COMMONEST, RARITY_SLOTS, commonness_table, gram_keys
from training.encoder.pairs import Batch

_WORD_WIDTH, _WIDTH = 20, 48


def _random(*shape: int, scale: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(shape) * scale)


class Context(nn.Module):
    """Words enter through their features, so that what is learned reaches words with no pairs."""

    def __init__(self, features: Tensor, outputs: int) -> None:
        super().__init__()
        self.features = features.bfloat16()
        self.narrow = _random(features.shape[1], _WORD_WIDTH, scale=0.3)
        self.own = _random(len(features), _WORD_WIDTH, scale=0.0)
        self.widen = _random(_WORD_WIDTH, _WIDTH, scale=0.2)
        self.places = _random(PLACES, _WIDTH, scale=0.2)
        self.counts = _random(COMMONEST + 1, _WIDTH, scale=0.2)
        self.layers = _random(len(DILATIONS), 3, _WIDTH, _WIDTH, scale=0.04)
        self.biases = _random(len(DILATIONS), _WIDTH, scale=0.0)
        self.output = _random(_WIDTH, outputs, scale=0.02)

    def words(self) -> Tensor:
        return (self.features @ self.narrow.bfloat16()).float() + self.own

    def forward(self, batch: Batch) -> Tensor:
        tables = self.words() @ self.widen, self.places, self.counts
        states = sum(t.index_select(0, at) for t, at in zip(tables, batch.inputs, strict=True))
        states, real = states.bfloat16(), batch.real[:, None]
        for layer, bias, gap in zip(self.layers, self.biases, DILATIONS, strict=True):
            active = states.relu() * real
            window = torch.cat([active.roll(gap, 0), active, active.roll(-gap, 0)], 1)
            states = states + torch.addmm(bias.bfloat16(), window, layer.flatten(0, 1).bfloat16())
        return (states.relu() @ self.output.bfloat16()).float()

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        named = {"words": self.words().half()} | {
            name: getattr(self, name)
            for name in ("widen", "places", "counts", "layers", "biases", "output")
        }
        return {f"{prefix}.{name}": value.detach().numpy() for name, value in named.items()}


class Meaning(nn.Module):
    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.context = Context(features, 1)
        self.project = _random(features.shape[1], DIMENSIONS, scale=0.02)
        self.project.data[:DIMENSIONS] += torch.eye(DIMENSIONS)
        self.own = _random(len(features), DIMENSIONS, scale=0.0)
        self.features = features

    def forward(self, batch: Batch) -> Tensor:
        gates = functional.softplus(self.context(batch)[:, 0]) * batch.real
        gates = functional.dropout(gates, 0.15, self.training)

        def summed(table: Tensor) -> Tensor:
            ids = batch.inputs[0]
            return functional.embedding_bag(
                ids, table, batch.starts, mode="sum", per_sample_weights=gates
            )

        return functional.normalize(summed(self.features) @ self.project + summed(self.own), dim=-1)

    def arrays(self) -> dict[str, np.ndarray]:
        vectors = (self.features @ self.project + self.own).detach()
        scales = vectors.abs().amax(1).clamp(min=1e-6) / 127
        levels = (vectors / scales[:, None]).round().to(torch.int8)
        return {
            "vectors": levels.numpy(),
            "scales": scales.numpy(),
            **self.context.arrays("meaning"),
        }


class Phrases(nn.Module):
    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.context = Context(features, 2 * len(GRAM_SIZES))
        priors = -torch.linspace(1, 4, COMMONEST + 1).repeat(len(GRAM_SIZES), max(GRAM_SIZES), 1)
        self.priors = nn.Parameter(priors)
        self._commonness = torch.from_numpy(commonness_table())

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Return the view, key and weight of each run of characters."""
        outputs, found = self.context(batch).index_select(0, batch.word_at), []
        for column, size in enumerate(GRAM_SIZES):
            first, last, keys = slice(1 - size), slice(size - 1, None), gram_keys(batch.codes, size)
            crossed = (batch.word_at[last] - batch.word_at[first]).clamp(max=size - 1)
            slots = crossed * (COMMONEST + 1) + self._commonness[keys % RARITY_SLOTS]
            prior = self.priors[column].flatten().index_select(0, slots)
            logits = outputs[first, 2 * column] + outputs[last, 2 * column + 1] + prior
            whole = batch.view_at[first] == batch.view_at[last]
            found.append((batch.view_at[first], keys, functional.softplus(logits) * whole))
        return tuple(map(torch.cat, zip(*found, strict=True)))

    def overlap(self, left: Batch, right: Batch) -> Tensor:
        """Return, for each two views, the sum over their shared runs of the weights' product."""
        sides = self(left), self(right)
        columns = torch.cat([keys for _, keys, _ in sides]).unique(return_inverse=True)[1]
        width, columns = int(columns.max()) + 1, columns.split([len(side[1]) for side in sides])
        shared = torch.stack([side.bincount(minlength=width) > 0 for side in columns]).all(0)
        numbers, count = shared.cumsum(0) - 1, int(shared.sum())
        tables = []
        for (views, _, weights), side in zip(sides, columns, strict=True):
            kept = shared[side]
            cells, slots = (views[kept] * count + numbers[side[kept]]).unique(return_inverse=True)
            heaviest = torch.zeros(len(cells)).scatter_reduce(0, slots, weights[kept], "amax")
            table = torch.zeros(len(left.starts) * count, dtype=torch.bfloat16)
            tables.append(table.scatter(0, cells, heaviest.bfloat16()).view(-1, count))
        return (tables[0] @ tables[1].T).float()

    def arrays(self) -> dict[str, np.ndarray]:
        return {"priors": self.priors.detach().numpy(), **self.context.arrays("phrases")}
