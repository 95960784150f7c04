"""Cut a stream into lists."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    return bundled(items, lambda _: 1, size)


def bundled(items: Iterable[T], weight: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    bundle: list[T] = []
    total = 0
    for item in items:
        bundle.append(item)
        total += weight(item)
        if total >= enough:
            yield bundle
            bundle, total = [], 0
    if bundle:
        yield bundle
