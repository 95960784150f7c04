"""Build the tables of sounds and of English phrases.

python -m training.latin DATA
"""

import json
import sys
from pathlib import Path

from mingshi.facts.english import glossary as english
from mingshi.names.latin import sounds as latin
from mingshi.weights import WEIGHTS
from training.latin import glossary, sounds


def _write(filename: str, tables: object) -> None:
    text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"))
    (WEIGHTS / filename).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    _write(latin.FILENAME, sounds.build())
    _write(english.FILENAME, glossary.build(Path(sys.argv[1])))
