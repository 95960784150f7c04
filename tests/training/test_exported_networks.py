"""A network that a miniature run exports, read as the package reads it, agrees with PyTorch."""

import miniature
import numpy as np
import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from mingshi.default import encoder
from mingshi.default.views import mention_view, words_of
from mingshi.networks import runtime
from mingshi.recognize import network, posts
from mingshi.recognize.scheme import Alphabet
from mingshi.text.batch import TextBatch
from mingshi.text.fold import fold_codes
from training.encoder import export as encoder_export
from training.encoder.pairs import View, batch_of
from training.recognition import distil, strings
from training.recognition.networks import Student

PERSON = miniature.Person("唐砚秋", "青岛", *miniature.TRADES[2])
CODES, NAME = fold_codes(PERSON.article(12)), tuple(PERSON.spans()[1][:2])


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    characters = sorted(set(str([miniature.TRADES, miniature.SURNAMES, miniature.GIVEN])))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    tokens += map(chr, range(0x3400, 0x3500))
    BertTokenizer({token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 256, "num_hidden_layers": 1, "intermediate_size": 32}
    config = BertConfig(vocab_size=len(tokens), num_attention_heads=2, **sizes)
    BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def load_from(monkeypatch):
    """Make the package read its networks from a folder, until the test ends."""

    def forget():
        for cached in (runtime.open_network, network._tables, encoder._tables):
            cached.cache_clear()

    def load_from(folder):
        forget()
        for module in (runtime, network, encoder):
            monkeypatch.setattr(module, "WEIGHTS", folder)

    yield load_from
    forget()


def exported_by(monkeypatch, module, function):
    """Return a list that gains the first argument of each call."""
    seen, export = [], getattr(module, function)
    monkeypatch.setattr(module, function, lambda *a, **k: seen.append(a[0]) or export(*a, **k))
    return seen


def error(exported, trained):
    """Return the mean difference, as a share of how much the trained network's output varies."""
    trained = trained.detach().float().numpy()
    return np.abs(exported - trained).mean() / np.abs(trained - trained.mean(0)).mean()


def test_recognition(train, bert, load_from, monkeypatch, tmp_path):
    for name, size in {"_RENAMINGS": 1, "_REWORDING_ROUNDS": 1, "_DISTILLING_BATCH": 8}.items():
        monkeypatch.setattr(distil, name, size)
    monkeypatch.setattr(strings, "_HASHES", 1_000_003)
    monkeypatch.setattr("training.recognition.gold._LISTS", 50)
    output, printed = train(f"training.recognition DATA work --steps 12 --distil --bert {bert}")
    assert "student, held-out spans" in printed
    saved = torch.load(tmp_path / "work/recognition.pt")
    student = Student(len(saved["characters"])).eval()
    student.load_state_dict(saved["state"])
    ids = Alphabet(saved["characters"]).encode(fold_codes(f"\n{PERSON.article(12)}\n"))
    spans = [NAME, (0, 6), (14, 16)]
    characters, uses = student(torch.from_numpy(ids)[None], torch.tensor([spans]) + 1)
    load_from(output)
    scores = network.read(CODES, spans)
    assert error(np.hstack([scores.tags, scores.extras]), characters[0, 1:-1]) < 0.1
    assert scores.uses == pytest.approx(uses[0].softmax(-1).detach().numpy(), abs=0.02)


def test_encoder(train, bert, load_from, monkeypatch):
    exported = exported_by(monkeypatch, encoder_export, "export")
    output, printed = train(f"training.encoder DATA work --steps 2 --distil --bert {bert}")
    assert "held-out entry" in printed
    load_from(output)
    view = mention_view(CODES, [NAME])
    starts, ends, inputs = words_of(
        TextBatch([view.codes]), [False], encoder._tables()["vocabulary"]
    )
    batch = batch_of([View(view.codes, np.vstack([inputs, ends - starts]).astype(np.int32))])
    feed = dict(zip(encoder.INPUTS, inputs[:, None, :, None], strict=True))
    [scores] = runtime.open_network(encoder.FILENAME).run(None, feed)
    assert error(scores, exported[0][0].context(batch)[: len(starts)]) < 0.1
    [encoding] = encoder.encode_views([view], [False])
    assert np.linalg.norm(encoding.meaning[0]) == pytest.approx(1, abs=1e-3)


def test_post_tagger(train, load_from, monkeypatch):
    exported = exported_by(monkeypatch, torch.onnx, "export")
    output, printed = train("training.facts.tagger DATA --steps 20")
    assert "held out" in printed
    states = network.read(CODES).states
    at = np.arange(len(CODES))
    window = posts.Window(states, at * 7, at % posts.PLACES, at)
    trained = exported[0](*(torch.tensor(getattr(window, name))[:, None] for name in posts.INPUTS))
    load_from(output)
    assert error(window.logits(), trained[:, 0]) < 0.001
