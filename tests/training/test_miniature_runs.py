"""Each training command runs on invented material, and writes what the package can load."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from mingshi.default.features.business import SLOTS
from mingshi.template.parameters import PARAMETERS_FILE, Parameters
from mingshi.text.terms import RARITY_SLOTS, whole_key
from mingshi.weights import WEIGHTS, manifest
from training.settings import parse_settings


def figure(printed, after):
    return float(re.search(rf"{after}\D*([\d.]+)", printed)[1])


def loaded(path):
    return json.loads(path.read_bytes())


def test_only_ship_aims_at_the_package(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for options, folder in (([], "build/weights"), (["-o", "x"], "x"), (["--ship"], WEIGHTS)):
        monkeypatch.setattr(sys, "argv", ["train", "data", *options])
        assert parse_settings("a.npz", "", 5).output.resolve() == tmp_path / folder / "a.npz"


def test_fold_table(train):
    output, _ = train("training.fold_table")
    variants, simplified = (output / "script.txt").read_text(encoding="utf-8").split()
    assert dict(zip(variants, simplified, strict=True))["蕭"] == "萧"


def test_lexicon(train):
    output, printed = train("training.lexicon DATA")
    lexicon = loaded(output / "lexicon.json")
    assert set(lexicon["surnames"]) == set("林沈何罗许唐")
    assert lexicon["divisions"]["杭州"] == ["330100"]
    assert figure(printed, "held-out") > 90


def test_commonness(train):
    table = np.load(train("training.commonness DATA")[0] / "commonness.npz")["table"]
    everywhere, some, nowhere = (
        table[whole_key(w) % RARITY_SLOTS] for w in ("天气", "水库", "火箭")
    )
    assert everywhere > some > nowhere == 0


def test_business(train):
    output, printed = train("training.business DATA --steps 50")
    assert np.load(output / "business.npy").shape == (SLOTS,)
    assert loaded(output / "manifest.json")["business.npy"]["command"].endswith("DATA --steps 50")
    assert figure(printed, "held-out") > 90


def test_firms(train):
    output, printed = train("training.firms DATA --steps 20")
    assert "药业" in loaded(output / "short-form-usage.json")["trades"]
    assert figure(printed, "held-out.*?recall") > 50


def test_latin(train):
    output, printed = train("training.latin DATA --steps 2")
    for file in ("sounds.json", "glossary.json"):
        assert loaded(output / file).keys() == loaded(WEIGHTS / file).keys()
    assert figure(printed, "held-out") > 0.8


def test_every_shipped_file_has_its_command_run_here():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    modules = {each["command"].split()[2] for each in manifest().values()}
    assert [module for module in modules if f'"{module}' not in tests] == []


def test_template_crf(train):
    _, printed = train("training.template.crf DATA --steps 4")
    assert figure(printed, "held-out.*?F1") > 80


def test_template_parameters(train):
    output, printed = train("training.template.fit DATA --steps 1")
    fitted = {name: Parameters(**each) for name, each in loaded(output / "template.json").items()}
    assert fitted.keys() == loaded(PARAMETERS_FILE).keys()
    assert figure(printed, "published") > 60


@pytest.mark.parametrize(
    ("module", "file"),
    [("training.facts.employers", "employers.npz"), ("training.combination", "combination.npz")],
)
def test_mlps_come_out_with_the_features_of_the_shipped_ones(train, module, file):
    output, printed = train(f"{module} DATA --steps 20")
    assert loaded(output / "manifest.json")[file]["features"] == manifest()[file]["features"]
    with np.load(output / file) as fitted, np.load(WEIGHTS / file) as shipped:
        assert fitted.keys() == shipped.keys()
        numbers = [array for array in fitted.values() if array.dtype.kind == "f"]
    assert all(np.isfinite(array).all() for array in numbers)
    assert re.search("held.out", printed) and "nan" not in printed
