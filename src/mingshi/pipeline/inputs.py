"""Take what a caller gives as documents."""

from collections.abc import Iterable, Iterator, Mapping

from mingshi.errors import MingshiError
from mingshi.formats.documents import Reading
from mingshi.records import Document

Documents = Iterable[str | Document] | str | Document


def distinct_documents(documents: Documents) -> Iterable[Document]:
    """As `as_documents`, but files stay unread, so that workers can read them."""
    if not isinstance(documents, Reading):
        return as_documents(documents)
    documents.refuse_shared_ids()
    return documents


def as_documents(items: Documents) -> Iterator[Document]:
    """Yield each document once: a repeat is dropped, and an id with two texts refused."""
    texts: dict[str, int] = {}
    for document in each_document(items):
        digest = hash(document.body)
        if document.id not in texts:
            texts[document.id] = digest
            yield document
        elif texts[document.id] != digest:
            raise MingshiError(f"two different documents have the id {document.id!r}")


def each_document(items: Documents) -> Iterator[Document]:
    items = [items] if isinstance(items, str | Document) else items
    # A mapping or a data frame would give its keys or headers as texts.
    if not isinstance(items, Iterable) or isinstance(items, Mapping) or hasattr(items, "columns"):
        raise _not_documents(items)
    for item in items:
        if not isinstance(item, str | Document):
            raise _not_documents(item)
        yield Document(item) if isinstance(item, str) else item


def _not_documents(given: object) -> MingshiError:
    return MingshiError(
        f"documents are strings or Documents, not {type(given).__name__}: "
        "pass a column of texts, or read files with mingshi.formats.read_documents"
    )
