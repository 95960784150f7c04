"""Each document on the left against each bearer on the right, and the work that kinds share."""

from collections.abc import Callable
from typing import Any, TypeVar

from mingshi.default.table import Table
from mingshi.networks.mlp import Floats

T = TypeVar("T")


class Pairing:
    """The right is the left again, or entries. For entries, `bearers` are those expected of the
    spelling by which each document may mean each of them.
    """

    def __init__(self, left: Table, right: Table, bearers: Floats | None = None) -> None:
        self.left, self.right, self.bearers = left, right, bearers
        self._shared: dict[Any, Any] = {}

    @property
    def with_entries(self) -> bool:
        return self.left is not self.right

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def once(self, work: Callable[["Pairing"], T]) -> T:
        if work not in self._shared:
            self._shared[work] = work(self)
        done: T = self._shared[work]
        return done
