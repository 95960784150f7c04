import json
import lzma

import pytest

from benchmarks import accuracy, recognition

TEXTS = {
    "a": "导演林远舟的电影今日开机，剧组演员到场。",
    "b": "医生林遠舟在医院完成心脏手术。",
    "c": "林远舟医生说，心脏手术在医院进行。",
}
ENTRY = "电影导演，常与剧组演员合作。"


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def data(tmp_path):
    entity = f'<Entity id="01"><text>{ENTRY}</text></Entity>'
    files = {
        "namesakes/kb/林远舟.xml": f'<EntityList name="林远舟">{entity}</EntityList>',
        "namesakes/ans/林远舟.ans": "a\t01\nb\tOut_01\nc\tOut_01\n",
        **{f"namesakes/docs/林远舟/{doc}.txt": text for doc, text in TEXTS.items()},
        "watchlist/kb.jsonl": lines([{"id": "01", "name": "林远舟", "text": ENTRY}]),
        "watchlist/docs.jsonl": lines({"id": doc, "text": text} for doc, text in TEXTS.items()),
        "watchlist/gold.tsv": "doc\tname\tlabel\nabsent\t林远舟\t01\n",
        "ner/tiny.jsonl": lines([{"text": "他住在北京。", "spans": [[3, 5, "LOC"]]}]),
    }
    for name, content in files.items():
        path = tmp_path / "bench" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    (tmp_path / "unseen").mkdir()
    news = lines([{"text": TEXTS["a"] * 2000}]).encode()
    (tmp_path / "unseen/news.jsonl.xz").write_bytes(lzma.compress(news))
    return tmp_path


def recorded(command, data, *options):
    command.main([str(data), *options, "--record", str(data / "figures.json")])
    return json.loads((data / "figures.json").read_text(encoding="utf-8"))


def test_a_peer_links_and_clusters_across_scripts(data):
    pytest.importorskip("sklearn")
    pytest.importorskip("opencc")
    figures = recorded(accuracy, data, "--systems", "rjieba", "--sets", "namesakes")
    assert set(figures["rjieba"]["namesakes"].values()) == {100}


def test_an_engines_errors_are_written_and_its_figures_checked(data):
    options = ("--systems", "template", "--sets", "watchlist")
    figures = recorded(accuracy, data, *options, "--errors", str(data / "errors.jsonl"))
    assert figures["template"]["watchlist"]["missed, entries cut"] == 100
    error = json.loads((data / "errors.jsonl").read_text(encoding="utf-8"))
    assert (error["doc"], error["gold_entry"], error["predicted"]) == ("absent", ENTRY, "Other")

    figures["template"]["watchlist"]["kept"] = 50
    (data / "figures.json").write_text(json.dumps(figures), encoding="utf-8")
    with pytest.raises(SystemExit, match="kept: was 50"):
        accuracy.main([str(data), *options, "--check", str(data / "figures.json")])


def test_recognition_prints_speed_but_records_only_accuracy(data, capsys):
    figures = recorded(recognition, data, "--systems", "template")
    assert figures["template"].keys() == {"tiny"}
    assert figures["template"]["tiny"]["F1"] == 100
    assert "characters a second" in capsys.readouterr().out
