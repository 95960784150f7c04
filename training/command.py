"""What the command lines of the two networks add to the usual one."""

import argparse
from pathlib import Path
from typing import NamedTuple

import torch

from training import manifest
from training.bert import BERT, DEVICE
from training.settings import Settings, parser_for, settings_of


class Teaching(NamedTuple):
    work: Path
    bert: str
    distil: bool


def parse_network_settings(
    filename: str, usage: str | None, steps: int
) -> tuple[Settings, Teaching]:
    parser = parser_for(usage, steps)
    parser.add_argument("work", type=Path, help="a folder for checkpoints")
    parser.add_argument("--bert", default=BERT, help="a model's name or folder")
    parser.add_argument(
        "--distil",
        action=argparse.BooleanOptionalAction,
        default=DEVICE.type == "cuda",
        help="learn from a fine-tuned BERT; the default with a GPU",
    )
    chosen = parser.parse_args()
    chosen.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    return settings_of(chosen, filename), Teaching(chosen.work, chosen.bert, chosen.distil)


def record_network(settings: Settings, teaching: Teaching) -> None:
    arguments = f"DATA WORK --{'' if teaching.distil else 'no-'}distil"
    for path in (settings.output, settings.output.with_suffix(".npz")):
        manifest.record(path, arguments=arguments)
