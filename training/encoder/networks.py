"""The encoder in PyTorch: one network over words serves both meaning and phrases."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mingshi.default.encoder import DIMENSIONS
from mingshi.default.views import DILATIONS, GRAM_SIZES, PLACES
from mingshi.text.terms import COMMONEST, RARITY_SLOTS, commonness_table, gram_keys
from training.bert import half_precision
from training.encoder.pairs import Batch, View, batch_of

_WORD_WIDTH, _PLACE_WIDTH, _COUNT_WIDTH = 56, 28, 12


def _random(*shape: int, scale: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(shape) * scale)


class Context(nn.Module):
    """Gives each word its gate, then a score for each size of run that starts or ends in it.

    Words enter through their features, so that what is learned reaches words with no pairs.
    """

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.features = nn.Buffer(features.bfloat16())
        self.narrow = _random(features.shape[1], _WORD_WIDTH, scale=0.3)
        self.own = _random(len(features), _WORD_WIDTH, scale=0.0)
        self.places = _random(PLACES, _PLACE_WIDTH, scale=0.3)
        self.counts = _random(COMMONEST + 1, _COUNT_WIDTH, scale=0.3)
        width = _WORD_WIDTH + _PLACE_WIDTH + _COUNT_WIDTH
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in DILATIONS)
        self.output = nn.Linear(width, 1 + 2 * len(GRAM_SIZES))
        nn.init.normal_(self.output.weight, std=0.02)

    def tables(self) -> list[Tensor]:
        return [
            (self.features @ self.narrow.bfloat16()).float() + self.own,
            self.places,
            self.counts,
        ]

    def embed(self, batch: Batch) -> Tensor:
        parts = map(functional.embedding, batch.inputs, self.tables())
        return torch.cat(list(parts), 1) * batch.real[:, None]

    def change(self, depth: int, states: Tensor, batch: Batch) -> Tensor:
        gap = DILATIONS[depth]
        window = torch.cat([states.roll(gap, 0), states, states.roll(-gap, 0)], 1)
        return self.layers[depth](window).relu() * batch.real[:, None]

    def forward(self, batch: Batch) -> Tensor:
        states = self.embed(batch).bfloat16()
        with half_precision():
            for depth in range(len(DILATIONS)):
                states = states + self.change(depth, states, batch)
            return self.output(states).float()


class Meaning(nn.Module):
    def __init__(self, context: Context, features: Tensor) -> None:
        super().__init__()
        self.context = context
        self.project = _random(features.shape[1], DIMENSIONS, scale=0.02)
        self.project.data[:DIMENSIONS] += torch.eye(DIMENSIONS)
        self.own = _random(len(features), DIMENSIONS, scale=0.0)
        self.features = nn.Buffer(features)

    def forward(self, views: list[View]) -> Tensor:
        batch = batch_of(views)
        gates = functional.softplus(self.context(batch)[:, 0]) * batch.real
        gates = functional.dropout(gates, 0.15, self.training)

        def summed(table: Tensor) -> Tensor:
            ids = batch.inputs[0]
            return functional.embedding_bag(
                ids, table, batch.starts, mode="sum", per_sample_weights=gates
            )

        return functional.normalize(summed(self.features) @ self.project + summed(self.own), dim=-1)


class Phrases(nn.Module):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        priors = -torch.linspace(1, 4, COMMONEST + 1).repeat(len(GRAM_SIZES), max(GRAM_SIZES), 1)
        self.priors = nn.Parameter(priors)
        self._commonness = nn.Buffer(torch.from_numpy(commonness_table()))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Return the view, key and weight of each run of characters."""
        outputs, found = self.context(batch)[:, 1:].index_select(0, batch.word_at), []
        for column, size in enumerate(GRAM_SIZES):
            first, last, keys = slice(1 - size), slice(size - 1, None), gram_keys(batch.codes, size)
            crossed = (batch.word_at[last] - batch.word_at[first]).clamp(max=size - 1)
            slots = crossed * (COMMONEST + 1) + self._commonness[keys % RARITY_SLOTS]
            prior = self.priors[column].flatten().index_select(0, slots)
            logits = outputs[first, 2 * column] + outputs[last, 2 * column + 1] + prior
            whole = batch.view_at[first] == batch.view_at[last]
            found.append((batch.view_at[first], keys, functional.softplus(logits) * whole))
        return tuple(map(torch.cat, zip(*found, strict=True)))

    def overlap(self, left: list[View], right: list[View]) -> Tensor:
        """Return, for each two views, the sum over their shared runs of the weights' product."""
        sides = self(batch_of(left)), self(batch_of(right))
        columns = torch.cat([keys for _, keys, _ in sides]).unique(return_inverse=True)[1]
        width, columns = int(columns.max()) + 1, columns.split([len(side[1]) for side in sides])
        shared = torch.stack([side.bincount(minlength=width) > 0 for side in columns]).all(0)
        numbers, count = shared.cumsum(0) - 1, int(shared.sum())
        tables = []
        for (views, _, weights), side in zip(sides, columns, strict=True):
            kept = shared[side]
            cells, slots = (views[kept] * count + numbers[side[kept]]).unique(return_inverse=True)
            heaviest = weights.new_zeros(len(cells)).scatter_reduce(0, slots, weights[kept], "amax")
            table = weights.new_zeros(len(left) * count, dtype=torch.bfloat16)
            tables.append(table.scatter(0, cells, heaviest.bfloat16()).view(-1, count))
        return (tables[0] @ tables[1].T).float()


class Encoder(nn.Module):
    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.context = Context(features)
        self.meaning, self.phrases = Meaning(self.context, features), Phrases(self.context)
