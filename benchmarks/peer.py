"""Run the scripts in peers/, each in a process of its own."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

PEERS = ("rjieba", "jieba", "spacy")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_FOLDER = Path(__file__).parent / "peers"
_HAS_MODEL = "import importlib.util as u, sys; sys.exit(not u.find_spec('zh_core_web_md'))"


def add_options(parser: argparse.ArgumentParser, systems: tuple[str, ...]) -> None:
    parser.add_argument("data", type=Path, help="the folder that holds bench/")
    parser.add_argument("--systems", nargs="+", choices=systems, help="default: all installed")
    parser.add_argument(
        "--spacy-python", default=sys.executable, help="an interpreter that has zh_core_web_md"
    )


def chosen_systems(args: argparse.Namespace, systems: tuple[str, ...]) -> list[str]:
    if args.systems:
        return list(dict.fromkeys(args.systems))
    if subprocess.run([args.spacy_python, "-c", _HAS_MODEL]).returncode == 0:
        return list(systems)
    print("zh_core_web_md is not installed: see --spacy-python", file=sys.stderr)
    return [system for system in systems if system != "spacy"]


def interpreter(system: str, spacy_python: str) -> str:
    return spacy_python if system == "spacy" else sys.executable


def run(python: str, script: str, *arguments: object, stdin: str = "") -> str:
    """Return what the script prints."""
    return subprocess.run(
        [python, _FOLDER / script, *map(str, arguments)],
        input=stdin,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | ONE_THREAD,
        check=True,
    ).stdout
