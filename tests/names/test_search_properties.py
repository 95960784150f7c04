import random

import pytest

from mingshi import Document, Entry, KnowledgeBase
from mingshi.names.finding import form_index
from mingshi.names.spellings import spelling_of
from mingshi.search import Search

NAMES = [
    *(
        "苏州芷澄光电股份有限公司",
        "芷澄(上海)有限公司",
        "中国芷澄集团",
        "九江市财政局",
        "青澜师范大学",
    ),
    *(
        "青澜大学附属第一医院",
        "陆启航",
        "欧阳晴",
        "萧舟",
        "伊戈尔·扎莫日年科",
        "A·B",
        "有限公司",
        "某",
    ),
]
PIECES = [
    *NAMES,
    *(
        "芷澄",
        "光电",
        "股份",
        "*ST",
        "A",
        "（以下简称",
        "“",
        "”",
        "）",
        "上海",
        "市",
        "财政局",
        "师大",
    ),
    *("陆", "欧阳", "肖舟", "某", "*", "总", "董事长", "启航", "伊戈尔", "·", "扎莫日年科", "公告"),
    *("(603999)", "1971年4月生", "：", "。", "\n", " ", "\ud800", "𠮷", "\0", "\\", "["),
]
ENTRIES = [
    Entry(str(at), name, "芷澄光电董事长，股票代码603999，1971年4月生")
    for at, name in enumerate(NAMES)
]
KB = KnowledgeBase(ENTRIES)
SEARCH = Search(KB)


def jumble(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(12)))


@pytest.mark.parametrize("seed", range(4))
def test_every_sighting_has_ordered_spans_whose_keys_spell_a_candidate(seed):
    rng, seen = random.Random(seed), 0
    for _ in range(300):
        text = jumble(rng)
        for sighting in SEARCH.sightings(KB, Document(text)):
            bounds = [bound for span in sighting.spans for bound in span]
            assert bounds == sorted(bounds) and bounds[0] >= 0 and bounds[-1] <= len(text), text
            assert all(start < end for start, end in sighting.spans), text
            for key in sighting.keys:
                spellings = [spelling_of(entry, key) for entry in KB.candidates(sighting.name)]
                assert any(each and each.bearers >= 1 for each in spellings), text
                seen += 1
    assert seen > 300


@pytest.mark.parametrize("seed", range(4))
def test_any_jumble_may_be_a_listed_name(seed):
    rng = random.Random(seed)
    names = {jumble(rng) + rng.choice(["有限公司", "大学", "局", "银行", "航"]) for _ in range(60)}
    kb = KnowledgeBase(Entry(str(at), name, jumble(rng) + "厂") for at, name in enumerate(names))
    search = Search(kb)
    assert sum(bool(search.sightings(kb, Document(f"，{name}，"))) for name in names) > 50


def test_a_long_text_is_searched_in_stretches_with_nothing_lost(monkeypatch):
    document = Document("今天，芷澄股份公告称，股东减持。" * 9)
    whole = SEARCH.sightings(KB, document)
    monkeypatch.setattr(form_index, "_STRETCH", 7)
    assert SEARCH.sightings(KB, document) == whole
    assert len(whole[0].spans) == 9
