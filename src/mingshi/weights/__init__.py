"""The files that the package learned or derived; `training/` rebuilds each of them."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from mingshi.errors import MingshiError

WEIGHTS = Path(__file__).parent
MANIFEST = "manifest.json"


@cache
def manifest() -> dict[str, dict[str, Any]]:
    """Return each file's hash, the command and split that made it, and the features it expects."""
    files: dict[str, dict[str, Any]] = json.loads((WEIGHTS / MANIFEST).read_bytes())
    return files


def check_features(filename: str, features: Mapping[str, Sequence[str]]) -> None:
    """Refuse a file whose MLPs weigh other features than the manifest says."""
    if manifest()[filename]["features"] != {name: list(each) for name, each in features.items()}:
        raise MingshiError(f"{filename} does not match its manifest: install mingshi again")
