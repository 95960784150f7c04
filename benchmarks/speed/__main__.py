"""Time mingshi's jobs as whole processes, each beside a peer in the same run."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import peer
from benchmarks.speed import features, latin, targets
from benchmarks.speed.session import HEADER, Session

JOBS = {
    "start": targets.start,
    "dense": targets.dense,
    "screening": targets.screening,
    "no-list": targets.no_list,
    "office": features.office,
    "first-result": targets.first_result,
    "latency": targets.latency,
    "large-kb": targets.large_kb,
    "many-firms": targets.many_firms,
    "large-name": targets.large_name,
    "romanised": latin.romanised,
    "growth": targets.growth,
    "commands": features.commands,
    "readers": features.readers,
    "writers": features.writers,
}
_PEERS = ("released", "rjieba", "spacy")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    peer.add_options(parser, _PEERS)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, help="the jobs to time")
    parser.add_argument("--scale", type=float, default=1, help="of every input: 0.01 is a trial")
    parser.add_argument("--repeat", type=int, default=1, help="report the median of so many runs")
    parser.add_argument("--jobs", type=int, help="processes; default: as the command line chooses")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="also screen on this Dask cluster")
    args = parser.parse_args(argv)
    args.systems = peer.chosen_systems(args, _PEERS)
    print(HEADER)
    notes = []
    for name in args.only:
        with TemporaryDirectory() as folder:
            session = Session(args, Path(folder))
            JOBS[name](session)
            notes += session.notes
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
