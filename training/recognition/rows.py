"""Cut all training text into rows of one width."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mingshi.recognize.scheme import LONGEST_SPAN, Alphabet, Use
from mingshi.text.fold import fold, to_codes
from training import corpus
from training.bert import DEVICE
from training.people import Split
from training.recognition import gold
from training.recognition.everyday import everyday_uses
from training.recognition.gold import ANY_EXTRA, ANY_TAG, Example, uses
from training.recognition.renamed import renamed_uses

Labelled = tuple[str, int, int, int]

WIDTH, _NARROW_WINDOW = 128, 32
SPANS_PER_ROW = 16
_LABEL_USES = dict(zip("PLONXW", Use, strict=True))
_GOLD_REPEATS = {
    "msra": 1,
    "peoples-daily": 1,
    "wiki-simplified": 3,
    "wiki-traditional": 2,
    "encyclopedia": 2,
    "renamed": 1,
    "cluener": 3,
    "resume": 1,
    "weibo": 1,
    "biographies": 1,
    "lists": 1,
}


@dataclass
class Rows:
    """Character ids, and bit sets of allowed labels. A span slot with no uses is empty."""

    ids: Tensor
    tags: Tensor
    extras: Tensor
    spans: Tensor
    uses: Tensor

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: Tensor | slice) -> "Rows":
        return Rows(*(column[index] for column in vars(self).values()))

    @staticmethod
    def join(parts: Iterable["Rows"]) -> "Rows":
        return Rows(*map(torch.cat, zip(*(vars(part).values() for part in parts), strict=True)))


class Material:
    """Everything that recognition learns from."""

    def __init__(self, data: Path) -> None:
        self._rng = random.Random(0)
        self._data, self._is_held = data, Split(data).for_combination
        self.reserved = corpus.reserved_names(data)
        news = {row["id"]: fold(row["text"]) for row in corpus.news(data)}
        entries = [
            fold(f"{row['name']},{row['text']}")
            for name in ("biographies", "short-entries")
            for row in corpus.records(data / f"train/{name}.jsonl.xz")
        ]
        news_codes, entry_codes = to_codes("\n".join(news.values())), to_codes("\n".join(entries))
        counts = sum(
            weight * np.bincount(codes, minlength=0x10000)[:0xFFFF]
            for weight, codes in ((1, news_codes), (2, entry_codes))
        )
        self.alphabet = Alphabet("".join(map(chr, np.flatnonzero(counts >= 4))))

        self.news, self.entries = self._plain(news_codes), self._plain(entry_codes)
        self.gold = {name: self._gold(name, times) for name, times in _GOLD_REPEATS.items()}
        spans, self.spans_test = self._split(self._labelled(news))
        firms, self.firms_test = self._split(self._firms())
        everyday = [(*use, uses(Use.WORD)) for use in everyday_uses(data, list(news.values()))]
        renamed = [(*span, uses(use)) for *span, use in renamed_uses(data, list(news.values()))]
        # Whether a phrase is a firm shows in a wide context, and the other uses in a narrow one.
        self.spans = self._windows(spans * 2 + everyday + renamed, _NARROW_WINDOW)
        self.firms = self._windows(firms * 2, WIDTH)

    def renamed(self, times: int) -> Tensor:
        """Return plain rows of encyclopedia prose, so many times over with other names."""
        sentences = gold.renamed_sentences(self._data, times)
        return self._plain(to_codes("\n".join(text for text, _ in sentences)))

    def _split(self, spans: Iterable[Labelled]) -> tuple[list[Labelled], Rows]:
        parts: tuple[list[Labelled], list[Labelled]] = [], []
        for text, start, end, allowed in spans:
            parts[self._is_held(text[start:end])].append((text, start, end, allowed))
        return parts[0], self._windows(parts[1], WIDTH)

    def _plain(self, codes: np.ndarray) -> Tensor:
        ids = self.alphabet.encode(codes[: len(codes) // WIDTH * WIDTH]).astype(np.int16)
        return torch.from_numpy(ids).view(-1, WIDTH).to(DEVICE)

    def _gold(self, name: str, times: int) -> Rows:
        sentences = [pair for pair in gold.sentences(self._data, name) if pair[0]] * times
        self._rng.shuffle(sentences)
        examples = [gold.example(name, *pair, self._rng) for pair in sentences]
        # Sports news writes a foreign name with a hyphen.
        for example in examples[::3]:
            example.text = example.text.replace("·", "-")
        return self._pack(examples)

    def _labelled(self, news: dict[str, str]) -> Iterator[Labelled]:
        for doc, start, end, label in corpus.table("spans"):
            yield news[doc], int(start), int(end), uses(_LABEL_USES[label])

    def _firms(self) -> Iterator[Labelled]:
        firm = uses(Use.ORGANISATION)
        for document, name, label in corpus.pairs(self._data / "train/companies"):
            text = fold(document["text"])
            found = list(re.finditer(re.escape(fold(name)), text))
            if label == "No":
                yield from ((text, *each.span(), uses(*Use) - firm) for each in found[:1])
            elif len(found) == 1:
                yield text, *found[0].span(), firm

    def _windows(self, spans: list[Labelled], width: int) -> Rows:
        """Cut a window around each span, with other text around a document that is short."""
        examples = []
        for text, start, end, allowed in self._rng.sample(spans, len(spans)):
            before, after = (self._rng.choice(spans)[0][:width].center(width) for _ in "ab")
            lead = self._rng.randrange(width * 3 // 8, width * 9 // 16)
            row = f"{before}\n{text[max(start - lead, 0) : start]}"[-lead:]
            row += f"{text[start : start + width]}\n{after}"
            examples.append(Example(row[: width - 1], spans=[(lead, lead + end - start, allowed)]))
        return self._pack(examples)

    def _pack(self, examples: list[Example]) -> Rows:
        text = "".join(example.text + "\n" for example in examples)
        count = len(text) // WIDTH
        tags = np.full(len(text), ANY_TAG, dtype=np.int16)
        extras = np.full(len(text), ANY_EXTRA, dtype=np.int16)
        slots = np.zeros((count + 1, SPANS_PER_ROW, 3), dtype=np.int16)
        slots[..., 1] = 1
        used, offset = [0] * (count + 1), 0
        for example in examples:
            tags[offset : offset + len(example.tags)] = example.tags
            extras[offset : offset + len(example.extras)] = example.extras
            for start, end, allowed in example.spans:
                row, first = divmod(offset + start, WIDTH)
                fits = start >= 0 and 0 < end - start <= min(LONGEST_SPAN, WIDTH - first)
                aimed = example.text[start:end] in self.reserved
                if fits and not aimed and used[row] < SPANS_PER_ROW:
                    slots[row, used[row]] = first, first + end - start, allowed
                    used[row] += 1
            offset += len(example.text) + 1
        columns = (
            *(labels[: count * WIDTH].reshape(count, WIDTH) for labels in (tags, extras)),
            slots[:count, :, :2],
            slots[:count, :, 2],
        )
        ids = self._plain(to_codes(text))
        return Rows(ids, *(torch.from_numpy(column).to(DEVICE) for column in columns))
