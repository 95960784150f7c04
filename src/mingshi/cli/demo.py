"""`mingshi demo`."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from mingshi.errors import MingshiError

_EXAMPLE = Path(__file__).parent.parent / "demo"
_KB, _NEWS, _STORE = "people.csv", "news.jsonl", "demo.db"


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Also write the example's files here."),
    ] = None,
) -> None:
    """Link a small example with invented people and a firm, and show the result."""
    from mingshi import KnowledgeBase, Linker
    from mingshi.formats import read_documents, write_links

    if folder is not None:
        _copy_example(folder)
    kb = KnowledgeBase.read(_EXAMPLE / _KB)
    links = Linker(kb).link(read_documents(_EXAMPLE / _NEWS))
    print("The knowledge base:")
    for entry in kb:
        print(f"  {entry.id}  {entry.name}  {entry.text}")
    print("\nWho each name in the news is:")
    write_links(links, None, "table")
    print(
        "\nA number is an entry, Out_n is someone else of that name, and Other is no name at all."
    )
    if folder is None:
        print("To get these files and try the review page, run: mingshi demo DIR")
        return
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    news, people, store = (str(folder / name) for name in (_NEWS, _KB, _STORE))
    print(f"\nThe files are in {folder}. To review the result in a browser, run:")
    print(" ", join(["mingshi", "link", news, "--kb", people, "--store", store]))
    print(" ", join(["mingshi", "serve", "--store", store]))


def _copy_example(folder: Path) -> None:
    files = {folder / name: (_EXAMPLE / name).read_bytes() for name in (_KB, _NEWS)}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise MingshiError(f"{path}: already exists, with other content; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
