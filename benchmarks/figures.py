"""Print, record and check figures. A figure is a number of points, by system, set and measure."""

import argparse
import json
import sys
from pathlib import Path

Measures = dict[str, float]
Figures = dict[str, dict[str, Measures]]

TOLERANCE = 1.0
_LOWER_IS_BETTER = ("missed", "strays", "added", "marked", "falsely linked", "calibration error")
_LOWER_IS_BETTER += ("wrong", "labels changed")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", type=Path, metavar="FILE", help="update the figures in FILE")
    parser.add_argument(
        "--check", type=Path, metavar="FILE", help="fail if over a point worse than in FILE"
    )


def points(shares: dict[str, float | None]) -> Measures:
    return {name: round(100 * share, 4) for name, share in shares.items() if share is not None}


def table(figures: Figures) -> str:
    """Return a Markdown table with a column for each system."""
    rows: dict[str, dict[str, dict[str, str]]] = {}
    for system, sets in figures.items():
        for name, measures in sets.items():
            for measure, value in measures.items():
                rows.setdefault(name, {}).setdefault(measure, {})[system] = f"{value:,.1f}"
    lines = [["set", "measure", *figures], ["---", "---", *["--:"] * len(figures)]]
    for name, cells in rows.items():
        lines += [[name, row, *(cells[row].get(each, "") for each in figures)] for row in cells]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligns = "<<" + ">" * len(figures)
    return "\n".join(
        "| " + " | ".join(map("{:{}{}}".format, line, aligns, widths)) + " |" for line in lines
    )


def regressions(figures: Figures, recorded: Figures) -> list[str]:
    """Compare the systems and sets that were run. A figure that has vanished is a fault too."""
    faults = []
    compared = 0
    for system, sets in figures.items():
        for name, measures in sets.items():
            for measure, before in recorded.get(system, {}).get(name, {}).items():
                compared += 1
                now = measures.get(measure)
                sign = -1 if measure.startswith(_LOWER_IS_BETTER) else 1
                if now is None or round(sign * (before - now), 4) > TOLERANCE:
                    faults.append(f"{system}, {name}, {measure}: was {before}, is {now}")
    return faults if compared else ["no figure of this run has been recorded"]


def check_and_record(figures: Figures, args: argparse.Namespace) -> None:
    if args.check and (faults := regressions(figures, _read(args.check))):
        sys.exit("\n".join(faults))
    if args.record:
        recorded = _read(args.record) if args.record.exists() else {}
        for system, sets in figures.items():
            recorded.setdefault(system, {}).update(sets)
        args.record.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")


def _read(path: Path) -> Figures:
    recorded: Figures = json.loads(path.read_text(encoding="utf-8"))
    return recorded
