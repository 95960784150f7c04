import itertools
import random

import pytest

from mingshi import MingshiError
from mingshi.template.keywords import extract_keywords
from mingshi.template.model import (
    DATE,
    ENTITY,
    GOOD,
    KEY,
    NOUN,
    OTHER,
    PERSON,
    REST,
    UNFIT,
    Term,
    build_model,
    entry_model,
)
from mingshi.template.ner import analyse
from mingshi.template.out import Clusters
from mingshi.template.parameters import read_parameters, variant_name
from mingshi.template.similarity import Measure
from mingshi.template.variants import HALF_DISTANCE, Matcher, read_cilin

WEIGHTS = [8.0, 4.0, 2.0, 1.0]


def model(words, level=OTHER, priority=NOUN, distance=0):
    return {word: Term(level, priority, at, word, distance) for at, word in enumerate(words)}


def similarities(document, entries, penalty=0.0, cosine=False, **options):
    found = Measure(WEIGHTS, cosine).compare_all(document, Matcher(**options), entries, penalty)
    return [comparison.similarity for comparison in found]


def test_keywords_go_by_priority_and_stop_at_three():
    entry = model("ab") | model("e", priority=ENTITY) | model("p", priority=PERSON)
    entry |= model("v", priority=UNFIT)
    documents = [model(word) for word in "abepvxyz"]
    assert extract_keywords([entry], documents) == [["p", "e", "a"]]


def test_keywords_stop_at_the_coverage_counting_every_document():
    documents = [model(word) for word in "aaab"]
    assert extract_keywords([model("ab")], documents) == [["a"]]


def test_the_least_covered_entry_gets_the_next_keyword():
    documents = [model(word) for word in "aaabcdxx"] + [model("a")] * 4
    assert extract_keywords([model("ab"), model("cd")], documents) == [["a"], ["c", "d"]]


def test_a_word_found_mostly_in_a_rivals_documents_is_no_keyword():
    entries = [model("p", priority=PERSON) | model("a"), model("xyz")]
    documents = [model(words) for words in ("pa", "pxyz", "pxyz")]
    assert extract_keywords(entries, documents) == [["a"], ["x"]]


def test_keywords_always_end_and_belong_to_one_entry():
    chance = random.Random(0)

    def models():
        return [model(chance.sample("abcdefghij", 3)) for _ in range(chance.randrange(5))]

    for _ in range(200):
        entries, documents = models(), models()
        for entry, keywords in zip(entries, extract_keywords(entries, documents), strict=True):
            assert len(set(keywords)) == len(keywords) <= 3
            for word in keywords:
                assert [other for other in entries if word in other] == [entry]
                assert any(word in document for document in documents)


def test_the_levels_of_a_document():
    near = "苹果、香蕉、葡萄、西瓜、桌子、椅子、电脑、手机、汽车、飞机、"
    text = f"林知远喜欢{near * 2}铅笔，但是2019年5月在上海读《远山集》，音乐，音乐，音乐。"
    built = build_model(analyse([text])[0], [(0, 3)])
    levels = {"喜欢": GOOD, "音乐": GOOD, "上海": GOOD, "远山集": GOOD}
    levels |= {"2019年5月": DATE, "铅笔": OTHER, "但是": REST}
    assert {word: built[word].level for word in levels} == levels
    assert "林知远" not in built


def test_only_an_entry_under_ten_words_keeps_them_all():
    short, long = analyse(["非常高的教练", "非常高的教练，" + "喜欢音乐，" * 4])
    assert "非常" in entry_model(short, "林知远", [])
    assert "非常" not in entry_model(long, "林知远", [])


def test_equation_2():
    entry = model("k", KEY) | model("gl", GOOD) | model("d", DATE) | model("ox")
    document = model("klopqrs") | model("g", GOOD) | model("d", DATE)
    assert similarities(document, [entry], penalty=0.5) == [8 + 4 + 2 + 1 + 1 - 0.5 * 3]


def test_keywords_decide_first_and_good_features_break_a_tie():
    document = model("abcde", GOOD) | model("kopqrst")
    entries = [model("abcde", GOOD), model("k", KEY) | model("opqrst")]
    entries.append(model("k", KEY) | model("a", GOOD))
    measure = Measure(WEIGHTS)
    comparisons = measure.compare_all(document, Matcher(), entries, 0.0)
    assert measure.best(comparisons[:2]) == 1
    assert measure.best(comparisons) == 2


def test_cosine():
    found = similarities(model("ab"), [model("ab"), model("ac"), {}], cosine=True)
    assert found == pytest.approx([1, 0.5, 0])


def test_distance_weighting():
    far = model("a", distance=HALF_DISTANCE)
    assert similarities(far, [model("a")]) == [1]
    assert similarities(far, [model("a")], by_distance=True) == [0.5]


def test_cilin_matches_synonyms_but_not_related_words(tmp_path):
    path = tmp_path / "cilin.txt"
    path.write_text("Ae01A01= 医生 大夫\n\nAe01A02# 医生 护士\n", encoding="utf-8")
    entries = [model([word]) for word in ("医生", "大夫", "护士")]
    assert similarities(model(["医生"]), entries, synonyms=read_cilin(path)) == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "no groups"), (b"\nwords", "line 2"), (b"\xff", "not UTF-8")],
)
def test_a_bad_cilin_file_is_named(tmp_path, content, cause):
    path = tmp_path / "cilin.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(MingshiError, match=rf"cilin\.txt.*{cause}"):
        read_cilin(path)


def test_a_document_merges_into_the_best_model_which_grows():
    clusters = Clusters(Measure(WEIGHTS), Matcher(), penalty=0.0, threshold=1.0)
    keys = [clusters.place(model(words)) for words in ("ab", "cde", "abcdexy", "xy", "az")]
    assert [keys.index(key) for key in keys] == [0, 1, 1, 1, 4]


def test_entities_are_the_keywords_of_an_out_model():
    clusters = Clusters(Measure(WEIGHTS), Matcher(), penalty=0.0, threshold=5.0)
    entity, noun = model("e", GOOD, ENTITY), model("n", GOOD)
    assert clusters.place(entity) == clusters.place(entity)
    assert clusters.place(noun) != clusters.place(noun)


def test_every_variant_keeps_the_order_of_the_levels():
    for cilin, distance, cosine in itertools.product((False, True), repeat=3):
        fitted = read_parameters(variant_name(cilin=cilin, distance=distance, cosine=cosine))
        key, good, date, other = fitted.weights
        assert key > good > date > other > 0
        assert fitted.threshold >= 0
