"""The files that the package learned or derived; `training/` rebuilds each of them."""

from pathlib import Path

WEIGHTS = Path(__file__).parent
