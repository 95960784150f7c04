"""Note in a folder's manifest how each file of weights was made."""

import hashlib
import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mingshi.weights import MANIFEST
from training.people import SPLIT

NO_SPLIT = "none"


def record(
    path: Path,
    features: Mapping[str, Sequence[str]] | None = None,
    split: str = SPLIT,
    arguments: str = "DATA",
) -> None:
    """`features` are the names that each MLP in the file expects."""
    manifest = path.with_name(MANIFEST)
    files = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    module = sys.modules["__main__"].__spec__.name.removesuffix(".__main__")
    steps = re.findall(r"--steps[ =]\d+", " ".join(sys.argv))
    files[path.name] = {
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "command": " ".join(["python -m", module, *arguments.split(), *steps]),
        "split": split,
        **({"features": features} if features else {}),
    }
    text = json.dumps(dict(sorted(files.items())), ensure_ascii=False, indent=1)
    manifest.write_text(text + "\n", encoding="utf-8")


def write_table(path: Path, table: object) -> None:
    """Write and record a JSON table that was made from all the material."""
    path.write_text(json.dumps(table, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
    record(path, split=NO_SPLIT)
