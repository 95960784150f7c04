"""Choose an engine by its name. Only that one is imported."""

import os
from collections.abc import Iterable
from typing import Any

from mingshi.engine import Engine
from mingshi.errors import MingshiError


def load_engine(
    name: str,
    known_names: Iterable[str] = (),
    *,
    model: str | os.PathLike[str] | None = None,
    alone: bool = False,
    threshold: float | None = None,
) -> Engine[Any]:
    if threshold is not None and not 0 <= threshold <= 1:
        raise MingshiError(f"the threshold is a probability from 0 to 1, not {threshold}")
    if name == "default":
        from mingshi.default.engine import DefaultEngine

        return DefaultEngine(model, alone, threshold)
    if name != "template":
        raise MingshiError(f"no engine is called {name!r}: choose default or template")
    if model is not None or alone:
        raise MingshiError(
            "only the default engine takes a trained model or judges documents alone"
        )
    from mingshi.template import TemplateEngine

    return TemplateEngine(known_names, threshold=threshold)
