"""Fit the model of firms' short names.

python -m training.firms DATA
"""

import argparse
from pathlib import Path

import numpy as np

from mingshi.names.shortening import FILENAME
from mingshi.weights import WEIGHTS
from training.firms import shortening
from training.firms.pairs import pairs

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    np.savez_compressed(WEIGHTS / FILENAME, **shortening.fit(pairs(args.data)))
