"""The teacher and the student. Both give tags and extras by character, and uses by span."""

import torch
from torch import Tensor, nn

from mingshi.recognize.scheme import (
    BIGRAM_BUCKETS,
    EXTRA_TYPES,
    LONGEST_SPAN,
    TAG_COUNT,
    Use,
    bigram_buckets,
    span_slots,
)
from training.bert import CharacterBert

_CHARACTER_WIDTH, _BIGRAM_WIDTH, _INNER_WIDTH = 192, 64, 224
_DILATIONS = ((1, 2), (4, 1), (8, 16), (2, 1))


class Heads(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.characters = nn.Linear(width, TAG_COUNT + 1 + len(EXTRA_TYPES))
        self.slots = nn.Linear(len(span_slots(0, 1)) * width, hidden)
        self.sizes = nn.Embedding(LONGEST_SPAN + 1, hidden)
        nn.init.normal_(self.sizes.weight, std=0.2)
        self.hidden = nn.Linear(hidden, 256)
        self.uses = nn.Linear(256, len(Use))

    def forward(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        start, end = spans.unbind(-1)
        count, width = states.shape[:2]
        slots = torch.stack(span_slots(start, end), -1).clamp(0, width - 1)
        slots = slots + width * torch.arange(count, device=slots.device)[:, None, None]
        picked = states.flatten(0, 1).index_select(0, slots.flatten()).view(*start.shape, -1)
        hidden = (self.slots(picked) + self.sizes(end - start)).relu()
        return self.characters(states), self.uses(self.hidden(hidden).relu())


class Teacher(nn.Module):
    def __init__(self, bert: CharacterBert) -> None:
        super().__init__()
        self.bert, self.heads = bert, Heads(bert.width, 768)

    def forward(self, ids: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        return self.heads(self.bert(ids), spans)


def _convolution(inputs: int, outputs: int, dilation: int) -> nn.Sequential:
    # Two-dimensional layers, because only those run channels-last.
    layer = nn.Conv2d(inputs, outputs, (1, 3), 1, (0, dilation), (1, dilation), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


class Student(nn.Module):
    """A residual stack of dilated convolutions, all of which run in 8-bit integers."""

    def __init__(self, alphabet_size: int) -> None:
        super().__init__()
        width = _CHARACTER_WIDTH + _BIGRAM_WIDTH
        self.characters = nn.Embedding(alphabet_size + 1, _CHARACTER_WIDTH)
        self.bigrams = nn.Embedding(BIGRAM_BUCKETS, _BIGRAM_WIDTH)
        nn.init.normal_(self.bigrams.weight, std=0.02)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                _convolution(width, _INNER_WIDTH, first),
                nn.ReLU(),
                _convolution(_INNER_WIDTH, width, second),
            )
            for first, second in _DILATIONS
        )
        for block in self.blocks:
            nn.init.constant_(block[2][1].weight, 0.3)
        self.heads = Heads(width, 640)

    def embed(self, ids: Tensor) -> Tensor:
        characters = self.characters(ids)
        bigrams = self.bigrams(bigram_buckets(ids, ids.roll(-1, -1)))
        if self.training:
            bigrams = bigrams * (torch.rand_like(bigrams[..., :1]) > 0.12)
        states = torch.cat([characters, bigrams], -1)
        if self.training:
            states = nn.functional.dropout(states.bfloat16(), 0.05)
        return states.transpose(1, 2)[:, :, None].contiguous(memory_format=torch.channels_last)

    def forward(self, ids: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        states = self.embed(ids)
        for block in self.blocks:
            states = states + block(states)
        return self.heads(states[:, :, 0].transpose(1, 2).relu(), spans)
