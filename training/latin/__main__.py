"""Build the tables of sounds and of English phrases, and the screen for personal names.

python -m training.latin DATA
"""

import json
import sys
from pathlib import Path

import numpy as np

from mingshi.facts.english import glossary as english
from mingshi.names.latin import sounds as latin
from mingshi.names.latin.screen import FILENAME as SCREEN
from mingshi.weights import WEIGHTS
from training.latin import glossary, screen, sounds


def _write(filename: str, tables: object) -> None:
    text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"))
    (WEIGHTS / filename).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    _write(latin.FILENAME, sounds.build())
    np.savez_compressed(WEIGHTS / SCREEN, weights=screen.build(Path(sys.argv[1])))
    _write(english.FILENAME, glossary.build(Path(sys.argv[1])))
