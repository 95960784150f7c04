"""The input as pieces that processes work through apart."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import TypeVar

from mingshi.formats.documents import Reading, Receipt
from mingshi.formats.parts import Part, is_long_table
from mingshi.parallel.workers import Pool
from mingshi.records import Document
from mingshi.support.batching import bundled

R = TypeVar("R")

# A part is read by whoever works on it. A list of documents has been read already.
Piece = Part | list[Document]
Step = Callable[[list[Document]], list[R]]

# Batches that are handed out are small, to share the work. Within a part, large ones are faster.
_BATCH_CHARACTERS, _PART_BATCH_CHARACTERS = 50_000, 1_000_000
# However short, a document costs as much as this many characters.
_DOCUMENT_COST = 250


def work_through(step: Step[R], piece: Piece) -> tuple[Receipt | None, list[R]]:
    """Return the receipt for reading a piece, and what the step makes of its documents."""
    if isinstance(piece, list):
        return None, step(piece)
    receipt = Receipt(piece)
    read = batches(receipt.read(), _PART_BATCH_CHARACTERS)
    return receipt, [result for batch in read for result in step(batch)]


def stream(step: Step[R], documents: Iterable[Document], workers: Pool) -> Iterator[R]:
    """Yield what the step makes of the documents, in their order."""
    work = partial(work_through, step)
    for pieces in _stages(documents):
        for receipt, results in workers.map(work, pieces):
            if receipt and isinstance(documents, Reading):
                documents.settle(receipt)
            yield from results


def _stages(documents: Iterable[Document]) -> Iterator[Iterable[Piece]]:
    """A table that cannot be divided is read here, so that it is shared and never held whole.

    Each stage ends before the next is read, which keeps problems in the order of the input.
    """
    if not isinstance(documents, Reading):
        yield batches(documents)
        return
    total = documents.size
    for is_long, alike in groupby(documents.parts, lambda part: is_long_table(part, total)):
        parts = iter(alike)
        yield batches(documents.read(parts)) if is_long else parts
    documents.close()


def batches(
    documents: Iterable[Document], characters: int = _BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    """Batch by length, so that a shelf of novels is never in memory at once."""
    return bundled(documents, lambda each: len(each.text) + _DOCUMENT_COST, characters)
