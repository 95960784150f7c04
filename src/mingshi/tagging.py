"""Tag many documents."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mingshi.engine import Engine
from mingshi.formats import Reading
from mingshi.parallel.pieces import stream
from mingshi.parallel.workers import Workers
from mingshi.pipeline.engines import load_engine
from mingshi.pipeline.inputs import Documents, each_document
from mingshi.records import Document, Entity


def tag_documents(
    documents: Documents, *, engine: str = "default", jobs: int | Workers = 1
) -> Iterator[tuple[str, list[Entity]]]:
    """Yield each document's id and its persons, places and organisations, in order."""
    given = documents if isinstance(documents, Reading) else each_document(documents)
    with Workers.of(jobs) as workers:
        yield from stream(partial(_tag, load_engine(engine)), given, workers)


def _tag(engine: Engine[Any], documents: list[Document]) -> list[tuple[str, list[Entity]]]:
    tagged = engine.tag([document.body for document in documents])
    return [(document.id, found) for document, found in zip(documents, tagged, strict=True)]
