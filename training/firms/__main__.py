"""Fit the models of firms' short names and mine institutions' initialisms.

python -m training.firms DATA
"""

import json
import sys
from pathlib import Path

import numpy as np

from mingshi.names import institutions
from mingshi.names.finding import usage as shipped_usage
from mingshi.names.shortening import FILENAME
from mingshi.weights import WEIGHTS
from training import corpus
from training.firms import initialisms, shortening, usage
from training.firms.pairs import pairs

_HELD_OUT = 25


def _write(filename: str, table: object) -> None:
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":"))
    (WEIGHTS / filename).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    _write(institutions.FILENAME, initialisms.mine(data))
    known = pairs(data)
    np.savez_compressed(WEIGHTS / FILENAME, **shortening.fit(known))
    # Reading the names around short forms needs the trades.
    trades = usage.trades(known)
    _write(shipped_usage.FILENAME, {"trades": trades, "weights": {}})
    examples = list(usage.examples(data, known))
    held = [each for each in examples if corpus.held_out(each.firm[::-1], _HELD_OUT)]
    rest = [each for each in examples if not corpus.held_out(each.firm[::-1], _HELD_OUT)]
    print(usage.figures(usage.fit(rest), held))
    _write(shipped_usage.FILENAME, {"trades": trades, "weights": usage.fit(examples)})
