"""The learned combination of evidence, and the file of a user's corrections to it."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from mingshi.default.compare import Probes
from mingshi.default.perceptron import Perceptron
from mingshi.errors import MingshiError
from mingshi.weights import WEIGHTS

SHIPPED_FILE = WEIGHTS / "combination.npz"
FILENAME, FORMAT = "model.json", 1
_PARTS = ("first", "second", "linear")

Corrections = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Model:
    """`stages` are described in joint.py."""

    probes: Probes
    stages: Mapping[str, Perceptron]

    def with_stage(self, name: str, stage: Perceptron) -> "Model":
        return replace(self, stages={**self.stages, name: stage})

    def corrected(self, corrections: Corrections) -> "Model":
        stages = {
            name: replace(stage, correction=corrections.get(name, {}))
            for name, stage in self.stages.items()
        }
        return replace(self, stages=stages)

    def save_shipped(self) -> None:
        arrays = self.probes._asdict()
        for name, stage in self.stages.items():
            arrays[f"{name}.names"] = np.array(stage.names)
            arrays.update({f"{name}.{part}": getattr(stage, part) for part in _PARTS})
        np.savez(SHIPPED_FILE, allow_pickle=False, **arrays)


@cache
def shipped() -> Model:
    with np.load(SHIPPED_FILE) as arrays:
        names = [key.removesuffix(".names") for key in arrays if key.endswith(".names")]
        stages = {
            name: Perceptron(
                arrays[f"{name}.names"].tolist(), *(arrays[f"{name}.{part}"] for part in _PARTS)
            )
            for name in names
        }
        return Model(Probes(*(arrays[name] for name in Probes._fields)), stages)


def corrections_text(corrections: Corrections) -> str:
    return json.dumps({"format": FORMAT, "corrections": corrections}, indent=1) + "\n"


def load(folder: str | os.PathLike[str]) -> Model:
    path = Path(folder) / FILENAME
    if not path.is_file():
        raise MingshiError(f"{folder}: has no {FILENAME}; give a folder that `mingshi train` wrote")
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > FORMAT:
            raise MingshiError(f"{path}: has format {saved['format']}; upgrade mingshi to read it")
        corrections = {
            stage: {name: float(weight) for name, weight in weights.items()}
            for stage, weights in saved["corrections"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise MingshiError(f"{path}: is not a mingshi model ({error!r})") from error
    if not all(math.isfinite(w) for weights in corrections.values() for w in weights.values()):
        raise MingshiError(f"{path}: holds a weight that is not a number")
    return shipped().corrected(corrections)
