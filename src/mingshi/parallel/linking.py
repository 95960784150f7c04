"""Run the two steps in processes here, or on the cluster whose scheduler is given."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import chain

from mingshi.parallel.cluster import cluster_pool, link_on_cluster
from mingshi.parallel.pieces import stream
from mingshi.parallel.steps import Steps, bundles, size
from mingshi.parallel.workers import Pool, Workers
from mingshi.records import Document, Link


def link_in_parallel(
    steps: Steps, documents: Iterable[Document], jobs: int | Workers, scheduler: str | None
) -> list[Link]:
    """Return the rows, in no order."""
    if scheduler is not None:
        return link_on_cluster(steps, documents, scheduler)
    with Workers.of(jobs) as workers:
        groups = steps.group(stream(steps.without_entries().describe, documents, workers))
        names = [(profiles, steps.kb.candidates(key)) for key, profiles in groups.items()]
        names.sort(key=size, reverse=True)  # So that all processes end together.
        resolved = workers.map(steps.without_names().resolve_all, list(bundles(names)))
        return list(chain.from_iterable(resolved))


def open_pool(jobs: int | Workers, scheduler: str | None) -> AbstractContextManager[Pool]:
    return Workers.of(jobs) if scheduler is None else cluster_pool(scheduler)
