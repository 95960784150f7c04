"""Run the cases of a list and one text: how many are right, and how many wrong and unmarked."""

import argparse
import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import figures
from mingshi import Document, KnowledgeBase, Linker, MingshiWarning

FILES = ("basic", "facts", "forms", "reported")


def judged(case: dict[str, Any]) -> tuple[bool, bool]:
    """Return whether the case is right, and whether any of its rows is marked."""
    document = Document(case["text"], date=case.get("date", ""))
    rows = Linker(KnowledgeBase.from_records(case["kb"])).link(document)
    if "hits" in case:
        right = {row.label for row in rows if row.kind == "entity"} == set(case["hits"])
    else:
        labels = {row.name: "Out" if row.kind == "out" else row.label for row in rows}
        spelled = [document.text[slice(*span)] for row in rows for span in row.mentions]
        right = labels == case["expect"] and spelled == case.get("covers", spelled)
    return right, any(row.review for row in rows)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cases", description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder that holds facts.jsonl")
    figures.add_options(parser)
    args = parser.parse_args(argv)
    warnings.simplefilter("ignore", MingshiWarning)
    results = {}
    for file in FILES:
        lines = (args.cases / f"{file}.jsonl").read_text(encoding="utf-8").splitlines()
        outcomes = [judged(json.loads(line)) for line in lines]
        results[f"{file} ({len(lines)})"] = {
            "right": sum(right for right, _ in outcomes),
            "missed or falsely linked, unmarked": outcomes.count((False, False)),
        }
    print(figures.table({"default": results}))
    figures.check_and_record({"default": results}, args)


if __name__ == "__main__":
    main()
