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
    return settings_of(parser_for(usage, steps).parse_args(), filename)


def parser_for(usage: str | None, steps: int = 0, *, data: bool = True) -> argparse.ArgumentParser:
    """A table that is only counted has no `steps`."""
    parser = argparse.ArgumentParser(
        description=usage, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.set_defaults(data=None, steps=steps)
    if data:
        parser.add_argument("data", type=Path, help="the folder that holds train/")
    if steps:
        parser.add_argument("--steps", type=int, help="of training (%(default)s)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--output", type=Path, default=Path("build/weights"), help="a folder")
    where.add_argument(
        "--ship",
        dest="output",
        action="store_const",
        const=WEIGHTS,
        help="overwrite the package's weights",
    )
    return parser


def settings_of(chosen: argparse.Namespace, filename: str) -> Settings:
    chosen.output.mkdir(parents=True, exist_ok=True)
    return Settings(chosen.data, chosen.steps, chosen.output / filename)
