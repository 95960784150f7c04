"""Keep Python's garbage collector from searching the same objects again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Entries and profiles are many small objects with no cycles among them.
_NEW_OBJECTS = 50_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Of threads that overlap, only the one that raised the threshold lowers it again."""
    first, *others = gc.get_threshold()
    is_raised_here = 0 < first < _NEW_OBJECTS
    if is_raised_here:
        gc.set_threshold(_NEW_OBJECTS, *others)
    try:
        yield
    finally:
        if is_raised_here:
            gc.set_threshold(first, *others)
