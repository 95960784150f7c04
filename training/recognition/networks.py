"""The teacher and the student. Both give tags and extras by character, and uses by span."""

import torch
from torch import Tensor, nn

from mingshi.recognize.scheme import (
    BIGRAM_BUCKETS,
    DICTIONARY_SLOTS,
    EXTRA_TYPES,
    LONGEST_SPAN,
    TAG_COUNT,
    WORD_CLASSES,
    WORD_SIZES,
    Use,
    bigram_buckets,
    span_slots,
    word_classes,
)
from training.bert import CharacterBert

BIGRAM_WIDTH = 64
_CHARACTER_WIDTH, _WORD_WIDTH, _INNER_WIDTH = 144, 8, 224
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


class Convolution(nn.Module):
    """Three taps as one matrix, which suits Muon and is the faster form on a CPU."""

    def __init__(self, inputs: int, outputs: int, dilation: int) -> None:
        super().__init__()
        self.taps, self.norm = nn.Linear(3 * inputs, outputs, bias=False), nn.BatchNorm1d(outputs)
        self.dilation = dilation

    def forward(self, states: Tensor) -> Tensor:
        gap = self.dilation
        padded = nn.functional.pad(states, (0, 0, gap, gap))
        window = torch.cat([padded[:, : -2 * gap], states, padded[:, 2 * gap :]], -1)
        return self.norm(self.taps(window.flatten(0, 1))).view(*states.shape[:2], -1)


class Student(nn.Module):
    """A residual stack of dilated convolutions, all of which run in 8-bit integers."""

    def __init__(self, alphabet_size: int) -> None:
        super().__init__()
        width = _CHARACTER_WIDTH + BIGRAM_WIDTH + 2 * len(WORD_SIZES) * _WORD_WIDTH
        self.characters = nn.Embedding(alphabet_size + 1, _CHARACTER_WIDTH)
        self.bigrams = nn.Embedding(BIGRAM_BUCKETS, BIGRAM_WIDTH, sparse=True)
        self.words = nn.Embedding(2 * len(WORD_SIZES) * WORD_CLASSES, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.5)
        self.register_buffer("dictionary", torch.zeros(DICTIONARY_SLOTS, dtype=torch.int16))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                Convolution(width, _INNER_WIDTH, first),
                nn.ReLU(),
                Convolution(_INNER_WIDTH, width, second),
            )
            for first, second in _DILATIONS
        )
        for block in self.blocks:
            nn.init.constant_(block[2].norm.weight, 0.3)
        self.heads = Heads(width, 640)

    def embed(self, ids: Tensor) -> Tensor:
        characters = self.characters(ids)
        bigrams = self.bigrams(bigram_buckets(ids, ids.roll(-1, -1)))
        padded = nn.functional.pad(ids, (max(WORD_SIZES) - 1,) * 2)
        words = self.words(torch.stack(word_classes(padded, self.dictionary), -1).long())
        parts = [characters, bigrams, words.flatten(-2)]
        if self.training:
            rates = zip(parts, (0.04, 0.25, 0.08), strict=True)
            parts = [(p * (torch.rand_like(p[..., :1]) > rate)).bfloat16() for p, rate in rates]
        return torch.cat(parts, -1)

    def forward(self, ids: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        states = self.embed(ids)
        for block in self.blocks:
            states = states + block(states)
        return self.heads(states.relu(), spans)
