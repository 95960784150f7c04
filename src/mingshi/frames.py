"""Rows as a data frame, with the columns of the JSON output."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from mingshi.errors import MingshiError
from mingshi.records import Link

_OWN_COLUMNS = tuple(Link("", "", "", "other", 0.0).to_dict())


def to_pandas(links: Iterable[Link]) -> Any:
    return _library("pandas").DataFrame(_columns(links))


def to_polars(links: Iterable[Link]) -> Any:
    """The documents' own columns take the narrowest type that holds all their values."""
    polars = _library("polars")
    text, span = polars.String, polars.List(polars.Int64)
    # Stated, since a frame with no rows or no evidence gives nothing to infer them from.
    types = dict.fromkeys(_OWN_COLUMNS, text) | {
        "probability": polars.Float64,
        "review": polars.Boolean,
        "bearer": polars.Int64,
        "mentions": polars.List(span),
        "evidence": polars.List(
            polars.Struct({"text": text, "span": span, "weight": polars.Float64})
        ),
        "facts": polars.List(
            polars.Struct(dict.fromkeys(("field", "level", "entry", "text"), text) | {"span": span})
        ),
        "candidates": polars.List(polars.Struct({"label": text, "probability": polars.Float64})),
    }
    return polars.DataFrame(_columns(links), schema_overrides=types, strict=False)


def _columns(links: Iterable[Link]) -> dict[str, list[Any]]:
    rows = [link.to_dict() for link in links]
    headers = dict.fromkeys([*_OWN_COLUMNS, *(header for row in rows for header in row)])
    return {header: [row.get(header) for row in rows] for header in headers}


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise MingshiError(f"{name} is not installed: run pip install {name}") from error
