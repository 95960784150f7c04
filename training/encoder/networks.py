"""The teacher gives a view one vector. The student also weighs each run of characters."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from mingshi.default.views import GRAM_SIZES, PLACES
from mingshi.recognize.scheme import BIGRAM_BUCKETS, bigram_buckets
from mingshi.text.terms import COMMONEST, RARITY_SLOTS, commonness_table, gram_keys
from training.bert import CharacterBert
from training.encoder.pairs import Batch

DIMENSIONS = 192
_CHARACTER_WIDTH, _BIGRAM_WIDTH, _PLACE_WIDTH, _INNER_WIDTH = 152, 80, 24, 192
_DILATIONS = ((1, 2), (4, 1), (8, 2))


class Teacher(nn.Module):
    def __init__(self, bert: CharacterBert) -> None:
        super().__init__()
        self.bert = bert
        self.places = nn.Embedding(PLACES, bert.width)
        nn.init.zeros_(self.places.weight)
        self.attention = nn.Embedding(PLACES, 1)
        nn.init.zeros_(self.attention.weight)
        self.output = nn.Linear(bert.width, DIMENSIONS, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        states = self.bert(batch.ids, batch.real, self.places(batch.places))
        weights = (10 * self.attention(batch.places)).masked_fill(~batch.real[..., None], -1e4)
        pooled = (states * weights.softmax(1)).sum(1)
        return nn.functional.normalize(self.output(pooled).float(), dim=-1)


class Encoded(NamedTuple):
    vectors: Tensor
    keys: Tensor
    weights: Tensor


def _convolution(inputs: int, outputs: int, dilation: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, (1, 3), 1, (0, dilation), (1, dilation))


class Student(nn.Module):
    """A view's vector is a sum over its characters, so a similarity splits into words."""

    def __init__(self, alphabet_size: int) -> None:
        super().__init__()
        width = _CHARACTER_WIDTH + _BIGRAM_WIDTH + _PLACE_WIDTH
        self.characters = nn.Embedding(alphabet_size + 1, _CHARACTER_WIDTH)
        self.bigrams = nn.Embedding(BIGRAM_BUCKETS, _BIGRAM_WIDTH)
        self.places = nn.Embedding(PLACES, _PLACE_WIDTH)
        nn.init.normal_(self.bigrams.weight, std=0.02)
        nn.init.normal_(self.places.weight, std=0.5)
        self.blocks = nn.ModuleList(
            nn.ModuleList(
                [_convolution(width, _INNER_WIDTH, a), _convolution(_INNER_WIDTH, width, b)]
            )
            for a, b in _DILATIONS
        )
        self.hidden = nn.Conv2d(width, 512, 1)
        self.output = nn.Linear(512, DIMENSIONS + 1 + len(GRAM_SIZES))
        self.by_commonness = nn.Embedding(COMMONEST + 1, len(GRAM_SIZES))
        self.by_commonness.weight.data[:] = -torch.linspace(1, 4, COMMONEST + 1)[:, None]
        self.register_buffer("table", torch.from_numpy(commonness_table()), persistent=False)

    def embed(self, batch: Batch) -> Tensor:
        bigrams = self.bigrams(
            bigram_buckets(batch.ids, nn.functional.pad(batch.ids[:, 1:], (0, 1)))
        )
        if self.training:
            bigrams = bigrams * (torch.rand_like(bigrams[..., :1]) > 0.15)
        states = torch.cat([self.characters(batch.ids), bigrams, self.places(batch.places)], -1)
        if self.training:
            states = nn.functional.dropout(states.bfloat16(), 0.08)
        states = states * batch.real[..., None]
        return states.transpose(1, 2)[:, :, None].contiguous(memory_format=torch.channels_last)

    def forward(self, batch: Batch) -> Encoded:
        states, real = self.embed(batch), batch.real[:, None, None]
        for first, second in self.blocks:
            states = states + second(first(states).relu() * real) * real
        outputs = self.output(self.hidden(states).relu()[:, :, 0].transpose(1, 2))
        gates = outputs[..., DIMENSIONS].sigmoid() * batch.real
        vectors = (gates[:, None] @ outputs[..., :DIMENSIONS])[:, 0]
        keys, weights = [], []
        for column, size in enumerate(GRAM_SIZES):
            keys.append(gram_keys(batch.codes, size))
            prior = self.by_commonness(self.table[keys[-1] % RARITY_SLOTS].long())[..., column]
            logits = outputs[:, : 1 - size, DIMENSIONS + 1 + column].float() + prior
            weights.append(nn.functional.softplus(logits) * batch.real[:, size - 1 :])
        vectors = nn.functional.normalize(vectors.float(), dim=-1)
        return Encoded(vectors, torch.cat(keys, 1), torch.cat(weights, 1))


def overlap(left: Encoded, right: Encoded) -> Tensor:
    """Return, for each two views, the sum over their shared runs of the weights' product."""
    shared = left.keys[left.weights > 0].unique()
    shared = shared[torch.isin(shared, right.keys[right.weights > 0])]
    shared = nn.functional.pad(shared, (1, 0), value=-1)  # Never empty.
    width = (len(shared) // 4096 + 1) * 4096

    def spread(side: Encoded) -> Tensor:
        columns = torch.searchsorted(shared, side.keys).clamp(max=len(shared) - 1)
        weights = side.weights * (shared[columns] == side.keys)
        empty = weights.new_zeros(len(weights), width)
        return empty.scatter_reduce(1, columns, weights, "amax")

    return (spread(left) @ spread(right).T).float()
