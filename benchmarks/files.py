"""Run `mingshi link` on ordinary files that are easy to misread.

    python -m benchmarks.files ../shared/files

A line of the folder's expected.jsonl gives `docs` and `kb`, and either how many listed `names` must
get a row that is not Other, or a word with which the run must fail, as `reported`.
"""

import argparse
import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from mingshi.cli import main as mingshi


def holds(case: dict[str, Any], folder: Path) -> bool:
    status, messages = None, io.StringIO()
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stderr(messages):
        output = Path(scratch, "rows.jsonl")
        try:
            mingshi(
                [
                    "link",
                    str(folder / case["docs"]),
                    "--kb",
                    str(folder / case["kb"]),
                    "-o",
                    str(output),
                ]
            )
        except SystemExit as stop:
            status = stop.code
        lines = output.read_text("utf-8").splitlines() if output.exists() else []
    if "reported" in case:
        return bool(status) and case["reported"] in messages.getvalue()
    names = {row["name"] for row in map(json.loads, lines) if row["kind"] != "other"}
    return not status and len(names) == case["names"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cases = list(map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines()))
    wrong = [case for case in cases if not holds(case, folder)]
    for case in wrong:
        print(f"wrong: {case['about']} ({case['docs']}, {case['kb']})")
    print(f"{len(cases) - len(wrong)} of {len(cases)} right")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
