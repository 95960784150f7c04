"""The who's who of some documents."""

from typing import Any

from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.parallel.workers import Workers
from mingshi.people.archive import Progress
from mingshi.people.person import Person
from mingshi.people.whos_who import whos_who
from mingshi.pipeline.inputs import Documents


def find_people(
    documents: Documents,
    kb: KnowledgeBase | None = None,
    *,
    jobs: int | Workers = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[Person]:
    """Return everyone whom the documents name, those in most documents first.

    A person whom `kb` lists has the entry's id. `options` are `Linker`'s.
    """
    linker = Linker(kb, discover=True, **options)
    return whos_who(
        linker.appearances(documents, jobs=jobs, scheduler=scheduler, progress=progress)
    )
