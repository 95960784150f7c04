"""Train the template engine's CRF and measure it: python -m training.template.crf DATA"""

import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import numpy as np
import pycrfsuite

from mingshi.support.batching import batched
from mingshi.template.crf import LABELS, Crf, clauses
from mingshi.template.features import features
from mingshi.template.ner import CRF_FILE, analyse
from mingshi.template.segment import segment
from mingshi.text.fold import fold
from training import manifest
from training.corpus import records, reserved_names
from training.peoples_daily import Example, articles
from training.settings import Settings, parse_settings
from training.template.dictionary import name_like_words, renamed, some_names

# A sentence names several people, so this material cannot be split by person.
HELD_OUT_EVERY = 10
SPLIT = f"by article: one in {HELD_OUT_EVERY} of People's Daily is held out"
STEPS = 22
SETTINGS = {"c2": 0.5, "feature.possible_transitions": True}
KEPT_FEATURES = 500_000
# The corpora share some sentences. Shorter matches are stock phrases.
SHARED_CLAUSE = 12


def train(
    examples: Iterable[tuple[Example, frozenset[str]]], model: Path, steps: int = STEPS
) -> pycrfsuite.Tagger:
    """Train on examples, each segmented with its user dictionary."""
    trainer = pycrfsuite.Trainer("l2sgd", SETTINGS | {"max_iterations": steps}, verbose=False)
    for (text, spans), names in examples:
        labels = ["O"] * len(text)
        for start, end, kind in spans:
            labels[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
        items = attributes(text, names)
        for start, end in clauses(fold(text)):
            trainer.append(items[start:end], labels[start:end])
    trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def attributes(text: str, names: frozenset[str]) -> list[list[bytes]]:
    folded = fold(text)
    columns = features(folded, segment(folded, names)).T.tolist()
    return [[b"%d" % feature for feature in column] for column in columns]


def export(tagger: pycrfsuite.Tagger, path: Path) -> None:
    """Save the features that tell the labels apart most."""
    model = tagger.info()
    transitions = [[model.transitions.get((a, b), 0.0) for b in LABELS] for a in LABELS]
    numbers, rows = np.unique([int(name) for name, _ in model.state_features], return_inverse=True)
    weights = np.zeros((len(numbers), len(LABELS)))
    columns = [LABELS.index(label) for _, label in model.state_features]
    weights[rows, columns] = list(model.state_features.values())
    kept = np.sort(np.argsort(-np.ptp(weights, axis=1), kind="stable")[:KEPT_FEATURES])
    np.savez_compressed(
        path,
        transitions=np.array(transitions, dtype=np.float32),
        features=numbers[kept].astype(np.uint32),
        weights=weights[kept].astype(np.float16),
    )


def report(title: str, examples: list[Example], crf: Crf) -> None:
    """Print exact-span precision, recall and F1 of the saved model."""
    right, found, gold = Counter[str](), Counter[str](), Counter[str]()
    for batch in batched(examples, 256):
        analyses = analyse([text for text, _ in batch], crf=crf)
        for example, analysis in zip(batch, analyses, strict=True):
            spans = {entity[:3] for entity in analysis.entities}
            right.update(kind for *_, kind in spans.intersection(example.spans))
            found.update(kind for *_, kind in spans)
            gold.update(kind for *_, kind in example.spans)
    precision, recall = right.total() / found.total(), right.total() / gold.total()
    f1 = 2 * precision * recall / (precision + recall)
    by_type = (f"{kind} {2 * right[kind] / (found[kind] + gold[kind]):.1%}" for kind in gold)
    print(f"{title}: P {precision:.1%} R {recall:.1%} F1 {f1:.1%};", *sorted(by_type))


def _read(path: Path) -> list[Example]:
    return [Example(row["text"], list(map(tuple, row["spans"]))) for row in records(path)]


def _long_clauses(example: Example) -> set[str]:
    folded = fold(example.text)
    return {folded[start:end] for start, end in clauses(folded) if end - start >= SHARED_CLAUSE}


def main(settings: Settings) -> None:
    data, steps, output = settings
    examples, held_out = _read(data / "train/ner/msra.jsonl.xz"), []
    for number, article in enumerate(articles(data)):
        (examples if number % HELD_OUT_EVERY else held_out).extend(article)
    msra_test = _read(data / "bench/ner/msra.jsonl")
    tested = set().union(*map(_long_clauses, held_out + msra_test))
    examples = [example for example in examples if tested.isdisjoint(_long_clauses(example))]
    print(f"Training on {sum(len(text) for text, _ in examples):,} characters", flush=True)
    reserved = reserved_names(data)
    words = name_like_words(examples, reserved)
    names = frozenset(words + some_names(examples, reserved))
    # The engine must work with a dictionary and with none.
    mixed = [*zip(examples, cycle([names, frozenset()]))]
    mixed += [(example, names) for example in renamed(examples, words)]
    with tempfile.TemporaryDirectory() as folder:
        tagger = train(mixed, Path(folder) / "model", steps)
        export(tagger, output)
        tagger.close()
    manifest.record(output, split=SPLIT)
    report("People's Daily, held-out articles", held_out, crf := Crf(output))
    report("MSRA test", msra_test, crf)


if __name__ == "__main__":
    main(parse_settings(CRF_FILE.name, __doc__, STEPS))
