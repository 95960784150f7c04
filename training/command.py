"""The command line that both distilled networks are trained through."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch

from mingshi.weights import WEIGHTS
from training.bert import BERT


class Settings(NamedTuple):
    data: Path
    checkpoint: Path
    teacher: str
    share: float
    minutes: float


def run(
    name: str, usage: str, train: Callable[[Settings], None], export: Callable[[Path, Path], None]
) -> None:
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", default=BERT, help="a model's name or folder")
    parser.add_argument("--share", type=float, default=1.0, help="of the data to use")
    parser.add_argument("--minutes", type=float, default=3.0, help="for each timed stage")
    parser.add_argument("--export-only", action="store_true", help="from the last checkpoint")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS / f"{name}.onnx")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    checkpoint = args.work / f"{name}.pt"
    if not args.export_only:
        torch.manual_seed(0)
        train(Settings(args.data, checkpoint, args.teacher, args.share, args.minutes))
    export(checkpoint, args.output)
