"""Every engine on every linking benchmark, beside the off-the-shelf stacks."""

import argparse
import json
import math
import warnings
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import figures, peer, trust
from benchmarks.sets import (
    BAKEOFF_SETS,
    ENGLISH,
    PARTS,
    REGISTER_SETS,
    SCREENING_SETS,
    BenchSet,
    cut_to_post,
)
from mingshi import KnowledgeBase, Linker, MingshiWarning
from mingshi.scoring import Labels, Score, labels_of, read_labels, score

Shares = dict[str, float | None]

ENGINES = ("default", "template")
SYSTEMS = (*ENGINES, *peer.PEERS)
SETS = (*BAKEOFF_SETS, *SCREENING_SETS, *REGISTER_SETS)
_LINK_COSINES = (0.0, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12)
_CLUSTER_COSINES = (0.02, 0.035, 0.05, 0.1, 0.3)
_NO_KB = "pairwise F, no KB"


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    # Some entries are only a name, by design.
    warnings.simplefilter("ignore", MingshiWarning)
    sets = [BenchSet(args.data, name, args.part) for name in args.sets]
    results: figures.Figures = {}
    errors = []
    for system, bench in product(peer.chosen_systems(args, SYSTEMS), sets):
        if system != "default" and bench.name == ENGLISH:
            continue  # Only the default engine reads English.
        if system in ENGINES:
            options = {"engine": system, "model": args.model, "threshold": args.threshold}
            shares, rows = measure_engine(bench, options)
            if not args.quick:
                shares |= measure_variants(bench, options)
            errors += [{"system": system, **error} for error in wrong_rows(bench, rows)]
        else:
            shares = measure_peer(bench, system, peer.interpreter(system, args.spacy_python))
        results.setdefault(system, {})[bench.name] = figures.points(shares)
    print(figures.table(results))
    if args.errors:
        lines = (json.dumps(error, ensure_ascii=False) + "\n" for error in errors)
        args.errors.write_text("".join(lines), encoding="utf-8")
    figures.check_and_record(results, args)


def measure_engine(bench: BenchSet, options: dict[str, Any]) -> tuple[Shares, list[trust.Row]]:
    links = Linker(bench.kb, **options).link(bench.documents)
    rows = trust.rows_of(bench.gold, links)
    shares = _accuracy(bench, score(bench.gold, labels_of(links))) | _review(rows)
    if bench.unclear:
        shares["unclear, linked or marked"] = 1 - (
            trust.missed(trust.rows_of(bench.unclear, links)) or 0
        )
    shares["calibration error"] = trust.calibration_error(rows)
    shares["errors in least sure fifth"] = trust.errors_in_least_sure_fifth(rows)
    return shares, rows


def measure_variants(bench: BenchSet, options: dict[str, Any]) -> Shares:
    """Link again with less to go on: no KB, no other documents, or entries of one phrase."""
    if bench.is_bakeoff:
        links = Linker(**options).link(bench.documents)
        return {_NO_KB: score(bench.gold, labels_of(links)).pairwise_f1}
    shares: Shares = {}
    if bench.name == "watchlist":
        variants = {"entries cut": Linker(KnowledgeBase(map(cut_to_post, bench.kb)), **options)}
        if options["engine"] == "default":
            variants["alone"] = Linker(bench.kb, alone=True, **options)
        for variant, linker in variants.items():
            links = linker.link(bench.documents)
            found = _hits(score(bench.gold, labels_of(links)))
            found |= _review(trust.rows_of(bench.gold, links))
            shares |= {f"{measure}, {variant}": share for measure, share in found.items()}
    return shares


def measure_peer(bench: BenchSet, system: str, python: str) -> Shares:
    """Give the peer the thresholds that suit this very set best."""
    with TemporaryDirectory() as folder:
        out = str(Path(folder, "{link}-{cluster}.tsv"))
        clusters = _CLUSTER_COSINES if bench.is_bakeoff else _CLUSTER_COSINES[:1]
        grid = ("--link", *_LINK_COSINES, math.inf, "--cluster", *clusters)
        peer.run(python, f"{system}_tfidf.py", bench.kb_path, bench.docs_path, out, *grid)

        def scores(*links: float) -> list[Score]:
            paths = (out.format(link=link, cluster=c) for link, c in product(links, clusters))
            return [score(bench.gold, read_labels(path)) for path in paths]

        linked = scores(*_LINK_COSINES)
        if not bench.is_bakeoff:
            return _accuracy(bench, max(linked, key=lambda s: (s.kept or 0) + (s.cleared or 0)))
        no_kb = max(result.pairwise_f1 or 0 for result in scores(math.inf))
        return _accuracy(bench, max(linked, key=lambda result: result.f1)) | {_NO_KB: no_kb}


def wrong_rows(bench: BenchSet, rows: Sequence[trust.Row]) -> Iterator[dict[str, Any]]:
    for (name, doc), answer, link in rows:
        if not answer.right:
            entries = {entry.id: entry.description for entry in bench.kb.candidates(name)}
            error = {"set": bench.name, "doc": doc, "name": name}
            for side, label in answer._asdict().items():
                error[side] = str(label)
                error[f"{side}_entry"] = entries.get(label.id, "")
            row = link.to_dict() if link else {}
            shown = ("context", "probability", "review", "facts", "evidence", "candidates")
            yield error | {key: row.get(key) for key in shown}


def _accuracy(bench: BenchSet, result: Score) -> Shares:
    shares: Shares = {}
    if bench.is_bakeoff:
        shares["F"] = result.f1
        shares["B-cubed+ F"] = result.b_cubed_plus.f1
        shares["pairwise F, gold Out"] = result.out_pairwise_f1
    if bench.name == "lookalikes":
        shares["pairwise F, gold Out"] = result.out_pairwise_f1
    if _tells_other_from_out(bench.gold):
        shares["name or Other"] = result.name_accuracy
    return shares | _hits(result)


def _tells_other_from_out(gold: Labels) -> bool:
    return all(label.kind != "no" for label in gold.values())


def _hits(result: Score) -> Shares:
    return {"kept": result.kept, "cleared": result.cleared}


def _review(rows: Sequence[trust.Row]) -> Shares:
    return {
        "missed": trust.missed(rows),
        "falsely linked": trust.falsely_linked(rows),
        "marked": trust.marked(rows),
    }


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    peer.add_options(parser, SYSTEMS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--part", choices=PARTS, default="all", help="of the registers' names")
    parser.add_argument("--quick", action="store_true", help="link each set once: no variants")
    parser.add_argument("--model", type=Path, help="a folder that `mingshi train` wrote")
    parser.add_argument("--threshold", type=float, help="the engines' least probability to link")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="the engines' wrong rows")
    figures.add_options(parser)
    args = parser.parse_args(argv)
    if (args.quick or args.part != "all") and (args.check or args.record):
        parser.error("--check and --record need every figure, so they exclude --quick and --part")
    return args


if __name__ == "__main__":
    main()
