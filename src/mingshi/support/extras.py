"""Import an optional dependency, or say how to install it."""

from importlib import import_module
from typing import Any

from mingshi.errors import MingshiError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MingshiError(
            f'{module} is not installed: in the mingshi folder, run pip install ".[{extra}]"'
        ) from error
