"""What each kind of evidence is worth: fit the combination without it, and measure again.

python -m benchmarks.evidence DATA [KIND...]

It needs the train extra.
"""

import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from benchmarks import trust
from benchmarks.sets import BAKEOFF_SETS, SCREENING_SETS, BenchSet
from mingshi import Linker, MingshiWarning
from mingshi.default.features.registry import KINDS
from mingshi.default.model import Model
from mingshi.parallel.steps import Groups
from mingshi.scoring import labels_of, score
from training.combination.__main__ import STEPS, fit_stages, prepare


def figures(model: Model, described: list[tuple[BenchSet, Groups]]) -> Iterator[str]:
    for bench, groups in described:
        linker = Linker(bench.kb)
        linker.engine.model = model
        links = [link for group in groups.values() for link in linker.resolve(group)]
        rows = trust.rows_of(bench.gold, links)
        wrong = np.mean([not row.answer.right for row in rows])
        bakeoff = f" ({100 * score(bench.gold, labels_of(links)).f1:.1f})" * bench.is_bakeoff
        yield f"{100 * wrong:.1f}{bakeoff}"


if __name__ == "__main__":
    warnings.simplefilter("ignore", MingshiWarning)
    data, names = Path(sys.argv[1]), (*BAKEOFF_SETS, *SCREENING_SETS, "lookalikes", "executives")
    sets = [BenchSet(data, name) for name in names]
    profiles = [(s, Linker.group(Linker(s.kb).describe(list(s.documents)))) for s in sets]
    lessons, probes = prepare(data)
    print("Percent of rows wrong (and the bake-off's F)")
    print("| Without |", " | ".join(names), "|")
    for without in sys.argv[2:] or ("nothing", *(kind.name for kind in KINDS)):
        with redirect_stdout(sys.stderr):
            fitted = fit_stages(lessons, probes, STEPS, [without])
        print(f"| {without} |", " | ".join(figures(fitted, profiles)), "|", flush=True)
