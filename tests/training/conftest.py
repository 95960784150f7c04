import hashlib
import json
import runpy
import sys
from importlib.util import find_spec

import miniature
import pytest

from mingshi.weights import MANIFEST, WEIGHTS
from training import corpus

# These tests need the train extra.
collect_ignore_glob = [] if find_spec("torch") else ["test_*"]


def hashes(folder):
    files = (path for path in folder.iterdir() if path.is_file() and path.name != MANIFEST)
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


@pytest.fixture(scope="session")
def material(tmp_path_factory):
    """The data, its labels, and a small part of jieba's dictionary."""
    folder = tmp_path_factory.mktemp("miniature")
    miniature.make(folder / "data", folder / "labels")
    words = [row for at, row in enumerate(corpus.dictionary()) if row[1] > 2000 or at % 100 == 0]
    return folder / "data", folder / "labels", [*words, ("林海", 50, "n"), ("罗盘", 50, "n")]


@pytest.fixture
def train(material, tmp_path, monkeypatch, capsys):
    """Run a command as `python -m` would. Return the folder that it wrote, and what it printed."""
    data, labels, words = material
    monkeypatch.setattr(corpus, "LABELS", labels)
    monkeypatch.setattr(corpus, "dictionary", lambda: iter(words))
    monkeypatch.chdir(tmp_path)

    def train(command):
        module, *arguments = (str(data) if each == "DATA" else each for each in command.split())
        monkeypatch.setattr(sys, "argv", [module, *arguments])
        monkeypatch.delitem(sys.modules, module, raising=False)
        shipped = hashes(WEIGHTS)
        runpy.run_module(module, run_name="__main__", alter_sys=True)
        assert hashes(WEIGHTS) == shipped
        output = tmp_path / "build/weights"
        manifest = json.loads((output / MANIFEST).read_bytes())
        assert {name: each["sha256"] for name, each in manifest.items()} == hashes(output)
        assert manifest.keys() <= shipped.keys()
        assert all(each["command"].startswith(f"python -m {module}") for each in manifest.values())
        return output, capsys.readouterr().out

    return train
