"""Time the reading of Word and PDF files against the bare libraries, in processor seconds.

python -m benchmarks.reading ../shared/data
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import docx
import pypdfium2

from benchmarks.speed.files import write_as
from benchmarks.speed.inputs import feed
from mingshi.formats import read_documents


def _word(path: Path) -> list[str]:
    return [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]


def _pdf(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def _seconds(read: Callable[[Path], object], paths: list[Path]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        for path in paths:
            read(path)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rows = list(feed(parser.parse_args().data, 200))
    with tempfile.TemporaryDirectory() as scratch:
        for format, bare in (("docx", _word), ("pdf", _pdf)):
            folder = write_as(format, rows, Path(scratch, "news"))
            ours = _seconds(lambda path: list(read_documents(path)), [folder])
            ratio = ours / _seconds(bare, list(folder.iterdir()))
            print(f"{format}: {ratio:.2f} times the bare library's time")


if __name__ == "__main__":
    main()
