"""Reading and writing. `registry.py` lists the formats, and each has a file of its own."""

from mingshi.formats.documents import Reading, Tally, read_documents
from mingshi.formats.entries import entries_from_records, read_entries
from mingshi.formats.output import check_output, write_links, write_tags, write_texts
from mingshi.formats.parts import Part, list_parts

__all__ = [
    "Part",
    "Reading",
    "Tally",
    "check_output",
    "entries_from_records",
    "list_parts",
    "read_documents",
    "read_entries",
    "write_links",
    "write_tags",
    "write_texts",
]
