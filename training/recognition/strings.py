"""Which strings to ask the teacher about, and which to swap in so that context must decide."""

import random
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from mingshi.recognize.scheme import BEGIN, END, LONGEST_SPAN, MIDDLE, SINGLE, Use
from mingshi.text.fold import fold, to_codes
from training import corpus
from training.bert import DEVICE
from training.recognition import gold
from training.recognition.rows import SPANS_PER_ROW, WIDTH, Material

_HASHES = 67_108_859
_SWAP_SIZES = (2, 3, 4)


def _extend(hashes: Tensor, ids: Tensor) -> Tensor:
    return (hashes * 10_007 + ids + 1) % _HASHES


class Strings:
    def __init__(self, data: Path, material: Material) -> None:
        self._alphabet, self._reserved = material.alphabet, material.reserved
        rng = random.Random(0)

        def names(file: str) -> list[str]:
            return [fold(row["name"]) for row in corpus.records(data / f"train/{file}.jsonl.xz")]

        def listed(file: str, count: int) -> list[str]:
            every = corpus.lines(data / f"train/names-{file}.txt.xz")
            usable = [fold(name) for name in every if name.isalpha()]
            return rng.sample(usable, min(len(usable), count))

        marked = defaultdict(set)
        for name in material.gold:
            for text, spans in gold.sentences(data, name):
                for start, end, kind in spans:
                    marked[kind].add(text[start:end])
        people = names("biographies")
        surnames = corpus.surnames(200)
        words = [row for row in corpus.dictionary() if len(row[0]) <= 4]
        wordlike = [w for w, count, _ in words if w[0] in surnames and len(w) == 2 and count > 25]
        nouns = [w for w, count, part in words if part in ("n", "vn", "a") and count > 150]
        places = [w for w, count, part in words if part == "ns" and count > 100]
        proper = [w for w, count, part in words if part[:2] in ("nr", "ns", "nt", "nz")]
        idioms = [w for w, count, part in words if part in ("i", "l", "nz") and count > 30]
        common = [w for w, count, part in words if part in ("n", "vn") and count > 2500]
        common = [word for word in common if len(word) == 2]
        openings = [
            *["中国", "东方", "新", "大"] * 60,
            *(p for p in places if len(p) == 2),
            *common,
        ]
        phrases = [rng.choice(openings) + rng.choice(common) for _ in range(20_000)]
        # A transliteration can name anything.
        foreign = [word for word, _, part in words if part == "nrt"]
        padded = [f"{name[0]} {name[1]}" for name in people if len(name) == 2]
        people += [*sorted(marked["PER"])] * 2 + listed("historical", 40_000)
        people += listed("japanese", 8_000) + padded[:1500]

        self._swaps = [
            (Use.PERSON, 0.18, self._by_size(wordlike * 3 + nouns[::8] + places[::4], (2,))),
            (Use.PERSON, 0.18, self._by_size(people)),
            (Use.PERSON, 0.06, self._by_size(foreign)),
            (Use.PLACE, 0.08, self._by_size(foreign, (3, 4))),
            (Use.ORGANISATION, 0.04, self._by_size(foreign, (3, 4))),
            (Use.OTHER_NAME, 0.04, self._by_size(foreign, (3, 4))),
            (Use.PIECE, 0.05, self._by_size(wordlike, (2,))),
            (Use.PLACE, 0.03, self._by_size(places + wordlike[::3] + sorted(marked["LOC"]))),
            (Use.ORGANISATION, 0.04, self._by_size(nouns + idioms[::4] + phrases + places)),
            (Use.OTHER_NAME, 0.1, self._by_size(nouns + wordlike + places + people[::40])),
        ]
        known = {*names("short-entries"), *marked["PER"], *marked["LOC"], *marked["ORG"]}
        self._interest = self._interest_table([*known, *proper, *wordlike], material.news)
        self._is_surname = torch.zeros(1 << 15, dtype=torch.bool, device=DEVICE)
        self._is_surname[self._encode(surnames)] = True

    def _encode(self, strings: list[str]) -> Tensor:
        ids = self._alphabet.encode(to_codes("".join(strings)))
        return torch.from_numpy(ids).view(len(strings), -1).to(DEVICE)

    def _by_size(
        self, strings: list[str], sizes: tuple[int, ...] = _SWAP_SIZES
    ) -> dict[int, Tensor]:
        usable = [s for s in strings if s.replace(" ", "") not in self._reserved and "·" not in s]
        return {size: self._encode([s for s in usable if len(s) == size]) for size in sizes}

    def _hashes(self, strings: list[str]) -> Tensor:
        found = []
        for size in {len(string) for string in strings}:
            ids = self._encode([string for string in strings if len(string) == size])
            found.append(self._prefix_hashes(ids, size)[:, 0, -1])
        return torch.cat(found)

    @staticmethod
    def _prefix_hashes(ids: Tensor, longest: int) -> Tensor:
        """Return the hash of the string at each start, by row, start and length."""
        hashes = [torch.zeros_like(ids)]
        for step in range(longest):
            hashes.append(_extend(hashes[-1], ids.roll(-step, 1)))
        return torch.stack(hashes[1:], -1)

    def _interest_table(self, names: list[str], news: Tensor) -> Tensor:
        """Weigh each string that is a name somewhere, the less the more often it occurs."""
        counts = torch.zeros(_HASHES, device=DEVICE)
        for rows in news.split(20_000):
            hashes = self._prefix_hashes(rows.long(), 4).flatten()
            counts.index_add_(0, hashes, torch.ones(len(hashes), device=DEVICE))
        table = torch.zeros(_HASHES, device=DEVICE)
        known = self._hashes([name for name in names if 2 <= len(name) <= 4])
        table[known] = 4 * (300 / counts[known].clamp(min=300)) ** 0.6
        table[self._hashes(list(self._reserved))] = -torch.inf
        return table

    def sample_spans(self, ids: Tensor, tags: Tensor) -> Tensor:
        """Draw spans worth asking about: entities, their pieces and name-like strings."""
        place = torch.where(tags > 0, (tags - 1) % 4, -1)
        begins, ends = (place == BEGIN) | (place == SINGLE), (place == END) | (place == SINGLE)
        after_dot = (ids.roll(1, 1)[..., None] == self._encode(["·-"])[0]).any(-1) & (tags > 0)
        weights = self._interest[self._prefix_hashes(ids, LONGEST_SPAN)]
        weights[:, :, 4:].clamp_(max=0)  # Longer strings are in the table only by collision.
        unbroken = torch.ones_like(begins)
        for step in range(LONGEST_SPAN):
            closes = ends.roll(-step, 1)
            weight = 4.0 * ((begins | after_dot) & closes & unbroken) + 0.001
            if 1 <= step <= 3:
                weight += 0.02 + 0.4 * ((begins | closes) & (tags > 0)) / step
            if 1 <= step <= 2:
                weight += 0.15 * self._is_surname[ids]
            weights[:, :, step] += weight
            weights[:, WIDTH - step :, step] = 0
            unbroken &= (place.roll(-step, 1) == BEGIN) | (place.roll(-step, 1) == MIDDLE)
        drawn = torch.multinomial(weights.flatten(1).clamp(min=0), SPANS_PER_ROW)
        start = drawn // LONGEST_SPAN
        return torch.stack([start, start + drawn % LONGEST_SPAN + 1], -1)

    def swap(self, ids: Tensor, spans: Tensor, sure_use: Tensor, is_firm_row: Tensor) -> Tensor:
        """Replace some spans by others of their length, which leaves every label true."""
        ids, start, size = ids.clone(), spans[..., 0], spans[..., 1] - spans[..., 0]
        for use, rate, pools in self._swaps:
            chance = torch.full(size.shape, rate, device=DEVICE)
            if use == Use.ORGANISATION:
                chance[is_firm_row, 0] = 0.6
            chosen = (sure_use == use) & (torch.rand_like(chance) < chance)
            for length, pool in pools.items():
                row, slot = (chosen & (size == length)).nonzero(as_tuple=True)
                columns = start[row, slot, None] + torch.arange(length, device=DEVICE)
                ids[row[:, None], columns] = pool[
                    torch.randint(len(pool), row.shape, device=DEVICE)
                ]
        return ids
