import gzip

import pytest
from archive import DEEDS, NAMES, articles, lines

from mingshi import KnowledgeBase, Linker
from mingshi.formats import Tally, read_documents


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A file that is divided, one that cannot be, repeats across them, and bad rows in each."""
    folder = tmp_path_factory.mktemp("archive")
    (folder / "news").mkdir()
    first = list(articles(70))
    repeats = [row | {"url": "repeat"} for row in first[:9]]
    (folder / "news/a.jsonl").write_bytes(lines(first) + b"{oops\n" + lines(repeats))
    packed = lines([*articles(40, 1), *repeats]) + b"[]\n"
    (folder / "news/b.jsonl.gz").write_bytes(gzip.compress(packed, compresslevel=0))
    (folder / "news/c.txt").write_text(DEEDS[0].format(NAMES[0]), encoding="utf-8")
    (folder / "news/d.docx").write_text("no zip")
    entries = (
        {"id": f"{at}{number}", "name": name, "text": deed.format("")}
        for at, name in enumerate(NAMES)
        for number, deed in enumerate(DEEDS[:2])
    )
    (folder / "kb.jsonl").write_bytes(lines(entries))
    return folder


@pytest.fixture(scope="session")
def kb(folder):
    return KnowledgeBase.read(folder / "kb.jsonl")


@pytest.fixture(scope="session")
def plain(folder, kb):
    """The rows and tally of the simplest way: one process, given a list of documents."""
    tally = Tally()
    reading = read_documents(folder / "news", tally=tally)
    reading.refuse_shared_ids()
    links = Linker(kb).link(list(reading))
    assert (len(links) > 80, tally.repeated, len(tally.problems)) == (True, 18, 3)
    return links, tally
