"""One name's documents and entries, and their features, which no model changes."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mingshi.default.features.pairing import Pairing
from mingshi.default.features.registry import Features, compare
from mingshi.default.table import Table
from mingshi.networks.mlp import Floats


class Comparison:
    """`bearers` are those expected of the spelling by which each document may mean each entry, and
    infinite where it cannot. `surely_names` are the documents whose spelling can be nothing else.
    """

    def __init__(
        self,
        documents: Table,
        entries: Table,
        bearers: Floats,
        surely_names: NDArray[np.bool_] | bool = False,
    ) -> None:
        self.documents, self.entries, self.surely_names = documents, entries, surely_names
        self.bearers, self.allowed = bearers, np.isfinite(bearers)
        self.entry_pairs = Pairing(documents, entries, bearers)
        self.document_pairs = Pairing(documents, documents)

    @cached_property
    def with_entries(self) -> Features:
        return compare(self.entry_pairs)

    @cached_property
    def with_documents(self) -> Features:
        return compare(self.document_pairs)
