"""The command line that both networks are trained through."""

import argparse
from pathlib import Path
from typing import NamedTuple

import torch

from mingshi.weights import WEIGHTS
from training.bert import BERT


class Settings(NamedTuple):
    data: Path
    work: Path
    bert: str
    minutes: float
    output: Path


def settings_for(filename: str, usage: str, minutes: float) -> Settings:
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("--bert", default=BERT, help="a model's name or folder")
    parser.add_argument("--minutes", type=float, default=minutes, help="of training")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS / filename)
    settings = Settings(**vars(parser.parse_args()))
    settings.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    return settings
