import os
import pickle
import subprocess
import sys

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiError
from mingshi.records import Decision
from mingshi.template import TemplateEngine

NAME = "温泉"
ENTRIES = [
    Entry("01", NAME, "青岚越剧团演员，师从沈月华，主演越剧《碧玉簪》。"),
    Entry("02", NAME, "马拉松运动员，教练是赵启明，曾获厦门马拉松冠军。", aliases=("林小跑",)),
]
TEXTS = {
    "actor": "越劇演員溫泉說，她的老師沈月華將重排越劇《碧玉簪》。",
    "runner": "运动员温泉说，教练赵启明帮助她夺得厦门马拉松冠军。",
    "doctor1": "成都市儿童医院主任温泉说，他与护士长周雅琴在成都完成了心脏手术。",
    "doctor2": "成都市儿童医院主任温泉表示，护士长周雅琴在成都参加了心脏手术。",
    "judge": "法官温泉认为，被告拖欠货款，应当赔偿原告的全部损失。",
    "word": "山里的温泉很多，冬天泡温泉十分舒服。",
}
DOCUMENTS = [Document(text, doc) for doc, text in TEXTS.items()]


def make_linker(entries=ENTRIES, **options):
    kb = KnowledgeBase(entries)
    return Linker(kb, engine=TemplateEngine(kb.spellings(), **options))


def by_doc(links):
    return {link.doc: link for link in links}


@pytest.mark.parametrize("options", [{}, {"distance": True}, {"cosine": True}])
def test_all_three_outcomes(options):
    assert {link.doc: link.label for link in make_linker(**options).link(DOCUMENTS)} == {
        "actor": "01",
        "runner": "02",
        "doctor1": "Out_01",
        "doctor2": "Out_01",
        "judge": "Out_02",
        "word": "Other",
    }


def test_rows_explain_themselves():
    links = by_doc(make_linker().link(DOCUMENTS))
    assert "沈月華" in [piece.text for piece in links["actor"].evidence]
    assert "医院" in links["doctor1"].description
    for doc, link in links.items():
        chances = dict(link.candidates)
        assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
        assert chances["Out" if link.kind == "out" else link.label] == link.probability
        for text, (start, end), weight in link.evidence:
            assert TEXTS[doc][start:end] == text
            assert (weight > 0) == (link.kind == "entity")


def test_an_alias_points_to_its_own_entry():
    (link,) = make_linker().link("记者昨天见到了林小跑。")
    assert (link.name, link.label, link.evidence[0].text) == (NAME, "02", "林小跑")


def test_an_absent_name_is_certainly_other():
    (link,) = make_linker().link(Document("", "empty", about=NAME))
    assert (link.label, link.probability, link.review) == ("Other", 1.0, False)


def test_nothing_to_compare_never_passes_for_someone_else():
    (bare_entry,) = make_linker([Entry("01", NAME)]).link(TEXTS["doctor1"])
    (bare_text,) = make_linker().link("记者温泉报道")
    assert (bare_entry.kind, bare_entry.review) == ("out", True)
    assert (bare_text.kind, bare_text.review) == ("out", True)


def test_a_threshold_on_the_probability():
    assert by_doc(make_linker(threshold=0.0).link(DOCUMENTS))["judge"].kind == "entity"
    assert by_doc(make_linker(threshold=1.0).link(DOCUMENTS))["actor"].kind == "out"
    with pytest.raises(MingshiError, match="from 0 to 1"):
        Linker(engine="template", threshold=70)


def test_a_decided_document_draws_its_like_into_its_cluster():
    linker = make_linker()
    decisions = [Decision("doctor2", "out", "x"), Decision("judge", "out", "x")]
    links = by_doc(linker.resolve(linker.describe(DOCUMENTS), decisions))
    assert links["doctor1"].label == links["doctor2"].label == links["judge"].label
    decisions = [Decision("doctor1", "out", "x"), Decision("doctor2", "out", "y")]
    links = by_doc(linker.resolve(linker.describe(DOCUMENTS), decisions))
    assert links["doctor1"].label != links["doctor2"].label


def test_profiles_survive_storage_pickling_and_any_batch():
    linker = make_linker()
    documents = [*DOCUMENTS, Document("记者温泉读了《远\ud800山》。")]
    profiles = linker.describe(documents)
    copy = Linker(linker.kb, engine=pickle.loads(pickle.dumps(linker.engine)))
    assert [copy.describe([document])[0] for document in documents] == profiles
    for profile in profiles:
        assert copy.engine.decode(linker.engine.encode(profile.clues)) == profile.clues


def test_the_fingerprint_follows_the_user_dictionary():
    assert (
        TemplateEngine(["甲一", "乙二"]).fingerprint == TemplateEngine(["乙二", "甲一"]).fingerprint
    )
    assert TemplateEngine(["甲一"]).fingerprint != TemplateEngine().fingerprint


def test_output_does_not_depend_on_the_hash_seed():
    code = (
        "import runpy, sys; here = runpy.run_path(sys.argv[1]);"
        "print(ascii(here['make_linker'](distance=True).link(here['DOCUMENTS'])))"
    )
    expected = ascii(make_linker(distance=True).link(DOCUMENTS))
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        output = subprocess.check_output([sys.executable, "-c", code, __file__], env=environment)
        assert output.decode().strip() == expected
