"""mingshi score"""

import json
import warnings
from typing import Annotated

import typer

from mingshi.cli.options import Encoding
from mingshi.errors import MingshiError, MingshiWarning

_LABELS = ".ans files, a table with the columns doc, name and label, or the output of link."


def score(
    gold: Annotated[str, typer.Argument(metavar="GOLD", help=f"The right labels: {_LABELS}")],
    predicted: Annotated[
        str, typer.Argument(metavar="PREDICTED", help="The labels to score, in any such form.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in shares of 1.")] = False,
    encoding: Encoding = None,
) -> None:
    """Score labels against gold ones, as the CLP-2012 bake-off did."""
    from mingshi import scoring

    truth = scoring.read_labels(gold, encoding=encoding)
    if not truth:
        raise MingshiError(f"{gold}: holds no labels")
    result = scoring.score(truth, scoring.read_labels(predicted, encoding=encoding))
    if len(result.missing) == result.pairs:
        name, doc = result.missing[0]
        cause = f"has none of the gold's documents and names, such as {name!r} in {doc!r}"
        warnings.warn(f"{predicted}: {cause}", MingshiWarning, stacklevel=1)
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
        return

    from rich.console import Console

    from mingshi.scoring.report import report

    Console().print(*report(result), sep="\n")
