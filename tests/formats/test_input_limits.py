import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from mingshi import MingshiError
from mingshi.formats import Tally, entries_from_records, limits, read_documents

# Reads a file with 2 GB of address space and 20 s of processor time at most.
CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from mingshi import MingshiError, formats
try:
    list(getattr(formats, sys.argv[1])(sys.argv[2]))
except MingshiError as error:
    print(error)
"""


def packed(path):
    path.write_bytes(gzip.compress(b"\n" * 10_000_000) * 500)


def zipped(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.EXPANSION_FLOOR_BYTES + 1))


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("XFD1048576", "x")


def entities(path):
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    path.write_text(f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><EntityList>&e9;</EntityList>')


def nested(depth):
    return lambda path: path.write_text(f'{{"text": "a", "x": {"[" * depth}{"]" * depth}}}')


def long_line(path):
    path.write_bytes(b"a" * (limits.LINE_BYTES + 1))


def long_text(path):
    path.write_text("a" * (limits.DOCUMENT_CHARACTERS + 1))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    ("reader", "name", "write", "message"),
    [
        ("read_documents", "a.txt.gz", packed, "bytes when unpacked"),
        ("read_entries", "a.csv.gz", packed, "bytes when unpacked"),
        ("read_documents", "a.jsonl", long_line, "bytes in a line"),
        ("read_documents", "a.docx", zipped, "bytes when unpacked"),
        ("read_entries", "a.xlsx", zipped, "bytes when unpacked"),
        ("read_entries", "a.xlsx", far_cell, "cells up to a sheet's last filled one"),
        ("read_entries", "a.xml", entities, "declares XML entities"),
        ("read_documents", "a.jsonl", nested(limits.NESTING + 1), "levels of nesting"),
        ("read_documents", "a.jsonl", nested(1_000_000), "levels of nesting"),
        ("read_documents", "a.json", nested(1_000_000), "levels of nesting"),
        ("read_documents", "a.txt", long_text, "characters in a document"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, reader, name, write, message):
    write(tmp_path / name)
    command = [sys.executable, "-c", CAPPED, reader, tmp_path / name]
    assert message in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_file_of_nothing_but_bad_rows_is_given_up(tmp_path):
    (tmp_path / "a.jsonl").write_text("x\n" * 2 * limits.BAD_ROWS)
    tally = Tally()
    assert not list(read_documents(tmp_path, tally=tally))
    assert len(tally.problems) == limits.BAD_ROWS + 1
    assert tally.problems[-1].endswith("the rest was not read")


def test_too_many_entries_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 2)
    with pytest.raises(MingshiError, match="record 3: over the limit of 2 entries"):
        entries_from_records({"id": number, "name": "王刚"} for number in range(3))
