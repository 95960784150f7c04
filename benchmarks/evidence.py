"""What each kind of evidence is worth: fit the combination without it, and measure again.

python -m benchmarks.evidence DATA

It needs the train extra. Each fit is one network, where the shipped model averages three.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import trust
from benchmarks.sets import BAKEOFF_SETS, SCREENING_SETS, BenchSet
from mingshi import Linker, MingshiWarning
from mingshi.default.model import Model
from mingshi.linker import Groups
from mingshi.scoring import labels_of, score
from training.combination.__main__ import fit_stages, prepare
from training.combination.cases import Cases

KINDS = {
    "nothing": (),
    "meaning": ("meaning",),
    "phrase": ("phrase",),
    "keyword, topic": ("keyword", "topic"),
    "nearby persons, organisations, works": ("person", "organisation", "work"),
    "places, own and nearby": ("province", "city", "own_nation", "own_province", "own_city"),
    "own title, organisation, full name": ("own_title", "own_organisation", "own_full_name"),
    "type": ("type",),
    "gender, dates, rank": ("gender", "dates", "rank"),
    "business": ("business",),
    "name": ("name",),
}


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
    data, names = Path(sys.argv[1]), (*BAKEOFF_SETS, *SCREENING_SETS)
    sets = [BenchSet(data / "bench" / name) for name in names]
    profiles = [(s, Linker.group(Linker(s.kb).describe(list(s.documents)))) for s in sets]
    lessons, probes = prepare(Cases(data))
    print("Percent of rows wrong (and the bake-off's F)")
    print("| Without |", " | ".join(names), "|")
    for title, without in KINDS.items():
        fitted = fit_stages(lessons, probes, without, networks=1)
        print(f"| {title} |", " | ".join(figures(fitted, profiles)), "|", flush=True)
