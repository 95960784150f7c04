import os
import stat
from pathlib import Path

import pytest

from mingshi import MingshiError
from mingshi.formats.target import replacing


def test_a_finished_result_is_kept_when_its_place_is_open_in_excel(tmp_path, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied")

    (target := tmp_path / "hits.xlsx").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    for content, name in ((b"monday", "hits.new.xlsx"), (b"tuesday", "hits.new1.xlsx")):
        with pytest.raises(MingshiError, match=name), replacing(target) as stream:
            stream.write(content)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "hits.xlsx": b"old",
        "hits.new.xlsx": b"monday",
        "hits.new1.xlsx": b"tuesday",
    }


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_the_draft_of_a_private_result_is_private(tmp_path):
    (target := tmp_path / "hits.csv").touch(0o600)
    with replacing(target):
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600] * 2
    assert list(tmp_path.iterdir()) == [target]
