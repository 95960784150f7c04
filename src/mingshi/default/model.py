"""The learned combination of evidence, and the file of a user's corrections to it."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mingshi.default.table import Probes
from mingshi.errors import MingshiError
from mingshi.networks.mlp import MLP
from mingshi.weights import WEIGHTS, check_features

SHIPPED_FILE = "combination.npz"
FILENAME, FORMAT = "model.json", 2
# The features of format 1 that now have other names, with what each weight becomes.
_RENAMED = {
    "gender match": "sex agrees",
    "gender conflict": "sex may conflict",
    "dates match": "birth compatible",
    "dates conflict": "birth may conflict",
    "dates too young conflict": "birth may conflict",
    "dates dead yet acts conflict": "death may conflict",
}

Corrections = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Model:
    """`stages` are described in linking/collective.py."""

    probes: Probes
    stages: Mapping[str, MLP]

    def with_stage(self, name: str, stage: MLP) -> "Model":
        return replace(self, stages={**self.stages, name: stage})

    def corrected(self, corrections: Corrections) -> "Model":
        stages = {
            name: replace(stage, correction=corrections.get(name, {}))
            for name, stage in self.stages.items()
        }
        return replace(self, stages=stages)

    def arrays(self) -> dict[str, Any]:
        arrays = self.probes._asdict()
        for name, stage in self.stages.items():
            arrays |= stage.arrays(name)
        return arrays


@cache
def shipped() -> Model:
    with np.load(WEIGHTS / SHIPPED_FILE) as arrays:
        names = [key.removesuffix(".names") for key in arrays if key.endswith(".names")]
        stages = {name: MLP.from_arrays(arrays, name) for name in names}
        check_features(SHIPPED_FILE, {name: stage.names for name, stage in stages.items()})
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
        renamed = _RENAMED if saved["format"] == 1 else {}
        corrections: dict[str, dict[str, float]] = {stage: {} for stage in saved["corrections"]}
        for stage, weights in corrections.items():
            for name, weight in saved["corrections"][stage].items():
                name = renamed.get(name, name)
                weights[name] = weights.get(name, 0) + float(weight)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise MingshiError(f"{path}: is not a mingshi model ({error!r})") from error
    if not all(math.isfinite(w) for weights in corrections.values() for w in weights.values()):
        raise MingshiError(f"{path}: holds a weight that is not a number")
    return shipped().corrected(corrections)
