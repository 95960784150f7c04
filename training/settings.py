"""The command line that every weight is built through."""

import argparse
from pathlib import Path
from typing import NamedTuple

from mingshi.weights import WEIGHTS


class Settings(NamedTuple):
    data: Path
    steps: int
    output: Path


def parse_settings(filename: str, usage: str | None, steps: int = 0) -> Settings:
    """The file goes to a scratch folder unless `--ship` is given."""
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("data", type=Path, help="the folder that holds train/")
    parser.add_argument("--steps", type=int, default=steps, help="of training")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--output", type=Path, default=Path("build/weights"), help="a folder")
    where.add_argument(
        "--ship",
        dest="output",
        action="store_const",
        const=WEIGHTS,
        help="overwrite the package's weights",
    )
    chosen = parser.parse_args()
    chosen.output.mkdir(parents=True, exist_ok=True)
    return Settings(chosen.data, chosen.steps, chosen.output / filename)
