"""Train the post tagger on the recognition network's states.

python -m training.facts.tagger DATA
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mingshi.facts.posts import cell_window, sentence_windows
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import judge
from mingshi.recognize.posts import (
    CHARACTER_SLOTS,
    FILENAME,
    INPUTS,
    PLACES,
    TITLE,
    UNIT,
    Tag,
    Window,
)
from mingshi.text.fold import fold, fold_codes
from training import corpus, manifest, people
from training.facts import labels
from training.optimise import adam, optimise
from training.settings import parse_settings

_STATES, _CHARACTER_WIDTH, _WIDTH, _HIDDEN = 256, 16, 80, 56
_BATCH, _IGNORED = 48, -100
_STAND_INS = ("周敏芝", "何卫东", "田芳", "罗建", "高志远", "许淑华")


class Example(NamedTuple):
    states: Tensor
    characters: Tensor
    places: Tensor
    tags: Tensor


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.states, self.places = nn.Linear(_STATES, _WIDTH), nn.Embedding(PLACES, _WIDTH)
        nn.init.normal_(self.places.weight, std=0.3)
        self.characters = nn.Embedding(CHARACTER_SLOTS, _CHARACTER_WIDTH)
        nn.init.zeros_(self.characters.weight)
        self.widened = nn.Linear(_CHARACTER_WIDTH, _WIDTH, bias=False)
        self.reader = nn.GRU(_WIDTH, _HIDDEN, bidirectional=True)
        self.tags = nn.Linear(2 * _HIDDEN + _WIDTH, len(Tag))
        self.dropout = nn.Dropout(0.22)

    def forward(self, states: Tensor, characters: Tensor, places: Tensor) -> Tensor:
        read = self.states(self.dropout(states) / 4) + self.places(places)
        read = (read + self.widened(self.dropout(self.characters(characters)))).relu()
        return self.tags(self.dropout(torch.cat([self.reader(read)[0], read], -1)))


def example(window: Window, parts: Sequence[Marked]) -> Example:
    tags = np.zeros(len(window.offsets), dtype=np.int64)
    for start, end, kind in parts:
        begin = Tag.BEGIN_UNIT if kind == UNIT else Tag.BEGIN_TITLE
        tags[(window.offsets > start) & (window.offsets < end)] = begin + 1
        tags[window.offsets == start] = begin
    return Example(
        *map(
            torch.tensor, (window.states.astype(np.float16), window.characters, window.places, tags)
        )
    )


def _as_a_cell(units: Sequence[str], title: str) -> Example:
    ends = np.cumsum([0, *map(len, units), len(title)]).tolist()
    kinds = [UNIT] * len(units) + [TITLE]
    return example(cell_window("".join(units) + title), list(map(Marked, ends, ends[1:], kinds)))


def _as_a_sentence(text: str, span: tuple[int, int], parts: Sequence[Marked]) -> Example:
    return example(next(sentence_windows(fold(text), [span])), parts)


def examples(data: Path) -> Iterator[tuple[str, str, Example]]:
    """Yield each example's source, and the name that decides its side of the split."""
    rng = random.Random(0)
    for source, persons in (
        ("news", labels.in_the_news(data)),
        ("news", labels.lone_mentions(data)),
        ("notices", labels.invented("notices", list(_STAND_INS))),
    ):
        for person in persons:
            for text, _, (start, end), label, parts in person.mentions:
                if parts is not None and label != "Other":
                    passage = judge(fold_codes(text), [(start, end)], [(start, end)]).passage
                    # The labels of the news saw no further than this.
                    window = Window.around(passage, (start, end), (start - 42, end + 30))
                    whole = Window.around(passage, (start, end))
                    yield source, person.key, example(window if source == "news" else whole, parts)
    texts = {
        file: list(corpus.records(data / f"train/{file}.jsonl.xz"))
        for file in ("biographies", "short-entries")
    }
    for file, line, start, end, parts in corpus.table("careers"):
        row = texts[file][int(line)]
        first = int(start) + (len(row["name"]) + 1) * row["text"].startswith(
            row["name"], int(start)
        )
        if first < int(end):
            found = _as_a_sentence(row["text"], (first, int(end)), labels.parts_of(parts))
            yield "entries", row["name"], found
    for employer in labels.employers():
        for units in (employer.units, *rng.sample(employer.same + employer.different, 1)):
            title = employer.title * (rng.random() < 0.8)
            yield "cells", employer.units[0], _as_a_cell(units, title)


def _batches(taught: list[Example]) -> Iterator[Example]:
    """Each batch is of about one length, since the network reads padding too."""
    rng = random.Random(0)
    while True:
        drawn = sorted(rng.sample(taught, len(taught)), key=lambda each: len(each.tags))
        batches = [drawn[at : at + _BATCH] for at in range(0, len(drawn), _BATCH)]
        for batch in rng.sample(batches, len(batches)):
            yield Example(
                *(
                    nn.utils.rnn.pad_sequence(list(column), padding_value=padding)
                    for column, padding in zip(
                        zip(*batch, strict=True), (0, 0, 0, _IGNORED), strict=True
                    )
                )
            )


def fit(taught: list[Example], steps: int) -> Tagger:
    torch.manual_seed(0)
    tagger = Tagger()
    losses = (
        nn.functional.cross_entropy(tagger(states.float(), *inputs).flatten(0, 1), tags.flatten())
        for states, *inputs, tags in _batches(taught)
    )
    optimiser = adam({"params": tagger.parameters(), "lr": 6e-3, "weight_decay": 0.05})
    optimise(tagger, [optimiser], losses, steps)
    return tagger


def _alone(each: Example) -> tuple[Tensor, ...]:
    return each.states.float()[:, None], each.characters[:, None], each.places[:, None]


@torch.no_grad()
def character_f1(tagger: Tagger, tested: list[Example]) -> float:
    """A character is right if it is put in a unit, or in a title, as its label is."""
    found, truth = (
        (torch.cat(tags) + 1) // 2
        for tags in (
            [tagger(*_alone(each))[:, 0].argmax(1) for each in tested],
            [each.tags for each in tested],
        )
    )
    return float(
        2 * ((found == truth) & (truth > 0)).sum() / ((found > 0).sum() + (truth > 0).sum())
    )


def export(tagger: Tagger, sample: Example, path: Path) -> None:
    torch.onnx.export(
        tagger,
        _alone(sample),
        path,
        input_names=list(INPUTS),
        output_names=["tags"],
        dynamic_axes={name: {0: "characters"} for name in (*INPUTS, "tags")},
        dynamo=False,
    )


if __name__ == "__main__":
    settings = parse_settings(FILENAME, __doc__, steps=2400)
    held = people.Split(settings.data).for_combination
    every = [(source, held(name), each) for source, name, each in examples(settings.data)]
    taught = [each for _, is_held, each in every if not is_held]
    tagger = fit(taught, settings.steps)
    for source in dict.fromkeys(source for source, _, _ in every):
        tested = [each for name, is_held, each in every if is_held and name == source]
        print(f"{source}: F1 {character_f1(tagger, tested):.1%} on {len(tested):,} held out")
    export(tagger, taught[0], settings.output)
    manifest.record(settings.output)
