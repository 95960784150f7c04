import json
import random

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiError, Store
from mingshi.cli import main
from mingshi.default.adapt import adapt
from mingshi.default.model import load
from mingshi.scoring import Label

NAMES = [surname + given for surname in "王李张刘陈杨赵黄" for given in ("悦", "楠", "岚")]
KB = KnowledgeBase(Entry(name, name, "省农科院研究员，从事小麦育种。") for name in NAMES)
POSTS = ["篮球队主教练", "话剧团演员", "银行客户经理", "快递公司司机"]
DOCUMENTS = [
    Document(f"{post}{name}昨天接受了采访。", f"{name}{post}") for name in NAMES for post in POSTS
]


def gold(choose):
    return {(doc.id[:2], doc.id): Label.parse(choose(doc.id[:2])) for doc in DOCUMENTS}


def share_linked(**options):
    links = Linker(KB, **options).link(DOCUMENTS)
    return sum(link.kind == "entity" for link in links) / len(links)


def test_labels_that_the_shipped_model_gets_wrong_are_learned(tmp_path):
    result = adapt(DOCUMENTS, KB, gold(lambda name: name))
    assert result.after.accuracy > result.before.accuracy + 0.5
    result.save(tmp_path / "model")
    assert share_linked() < 0.2 < 0.8 < share_linked(model=tmp_path / "model")


@pytest.mark.parametrize("seed", range(3))
def test_corrections_are_kept_only_if_they_measured_better(seed):
    rng = random.Random(seed)
    result = adapt(DOCUMENTS, KB, gold(lambda name: rng.choice([name, "No", "No", "No", "Other"])))
    before, after = result.before, result.after
    better = after.accuracy >= before.accuracy and after.log_loss < before.log_loss
    assert bool(result.corrections) == better


def test_too_few_labels_and_unknown_entries_are_refused():
    with pytest.raises(MingshiError, match="training needs"):
        adapt(DOCUMENTS[:3], KB, gold(lambda name: name))
    with pytest.raises(MingshiError, match="entry 'nobody'"):
        adapt(DOCUMENTS, KB, gold(lambda _: "nobody"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "has no model.json"),
        ("{", "not a mingshi model"),
        ('{"format": 3}', "upgrade mingshi"),
        ('{"format": 1, "corrections": {"link": {"constant": NaN}}}', "not a number"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "model.json").write_text(content)
    with pytest.raises(MingshiError, match=cause):
        Linker(KB, model=tmp_path)


def test_a_model_of_format_1_opens(tmp_path):
    corrections = {"link": {"constant": 30.0, "gender match": 0.5}, "settle": {"constant": 30.0}}
    (tmp_path / "model.json").write_text(json.dumps({"format": 1, "corrections": corrections}))
    assert share_linked(model=tmp_path) > 0.9
    assert load(tmp_path).stages["link"].correction == {"constant": 30.0, "sex agrees": 0.5}


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return stopped.value.code


def test_the_command_learns_from_files(tmp_path, capsys):
    tables = {
        "docs.tsv": [("id", "text"), *((doc.id, doc.text) for doc in DOCUMENTS)],
        "kb.tsv": [("id", "name", "text"), *((entry.id, entry.name, entry.text) for entry in KB)],
        "gold.tsv": [("doc", "name", "label"), *((d.id, d.id[:2], d.id[:2]) for d in DOCUMENTS)],
    }
    for file, rows in tables.items():
        (tmp_path / file).write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
    docs, kb, labels = (tmp_path / file for file in tables)
    (lists := tmp_path / "lists").mkdir()
    kb.rename(lists / kb.name)
    assert run("train", docs, "--kb", lists, "--gold", labels, "-o", tmp_path / "model") == 0
    assert "holds the adapted model" in capsys.readouterr().out
    assert share_linked(model=tmp_path / "model") > 0.8
    (lists / "more.pdf").touch()
    assert run("train", docs, "--kb", lists, "--gold", labels, "-o", tmp_path / "partly") == 3


def test_the_command_learns_from_a_stores_decisions(tmp_path):
    store = Store(tmp_path / "work.db")
    for link in store.add(DOCUMENTS[:48], KB):
        store.decide(link.doc, link.name, "entity", link.name)
    assert run("train", "--store", tmp_path / "work.db", "-o", tmp_path / "model") == 0
    assert share_linked(model=tmp_path / "model") > share_linked() + 0.3
