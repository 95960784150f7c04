import pytest

from mingshi import Document, Entry, KnowledgeBase, Store

EMPLOYER = "湖州砚桥纺织股份有限公司"
CHAIRMAN = {"name": "陆启航", "columns": (("单位", EMPLOYER), ("职务", "董事长"))}
STRANGERS = [
    {"name": f"陆{given}{last}", "text": "青海的牧民"}
    for given in "文武山川"
    for last in "甲乙丙丁"
]


@pytest.mark.parametrize(
    "written", ["陆某", "陆某某", "陆某航", "陆*航", "陆＊＊", "陆×航", "陆○航", "陆启*", "陆姓"]
)
def test_a_mask_beside_the_employer(found, spelled, written):
    text = f"砚桥纺织董事长{written}因行贿被留置。"
    assert found(text, CHAIRMAN, *STRANGERS) == {"陆启航": [written]}
    spelling = spelled(text, CHAIRMAN)
    assert spelling.masked and spelling.weak and spelling.bearers > 1000


@pytest.mark.parametrize(
    "text",
    [
        "村民陆某因盗窃被拘留。",
        "沐岑电气有限公司董事长陆某被拘留。",
        "砚桥纺织董事长陆某华被拘留。",
        "砚桥纺织董事长陆晚晴到会。陆董事长随后离开。",
        "砚桥纺织发布新品。顾客陆先生很满意。",
    ],
)
def test_a_weak_spelling_that_nothing_points_from_is_not_sighted(found, text):
    assert found(text, CHAIRMAN, *STRANGERS) == {}


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("砚桥纺织的陆董事长到会。", "陆董事长"),
        ("砚桥股份昨日召开年会。会上，陆总致辞。", "陆总"),
        ("砚桥股份：实控人被立案\n公告称，陆某涉嫌内幕交易。", "陆某"),
    ],
)
def test_the_employer_may_stand_earlier(found, text, written):
    assert found(text, CHAIRMAN, *STRANGERS) == {"陆启航": [written]}


@pytest.mark.parametrize(
    ("post", "text"),
    [
        ("九江市住房和城乡建设局局长", "九江市住建局局长陆某被查。"),
        ("青澜师范大学教授", "青澜师大陆姓教授被举报。"),
        ("砚桥县县长", "砚桥县陆县长到场。"),
    ],
)
def test_a_public_body_points_too(found, post, text):
    assert list(found(text, {"name": "陆启航", "text": post}, *STRANGERS)) == ["陆启航"]


def test_of_two_colleagues_the_title_chooses(found):
    colleague = {"name": "陆晚晴", "text": f"{EMPLOYER}监事"}
    assert list(found("砚桥纺织监事陆某辞职。", CHAIRMAN, colleague)) == ["陆晚晴"]


@pytest.mark.parametrize(
    "text", ["被告人陆某，男，1971年4月9日出生。", "被执行人陆*航（990101********0017）"]
)
def test_a_birth_date_or_an_identity_number_points_too(found, text):
    listed = {"name": "陆启航", "columns": (("身份证号", "990101197104090017"),)}
    assert list(found(text, listed, *STRANGERS)) == ["陆启航"]


def test_a_word_that_ends_in_a_surname_is_no_surname(found):
    assert found(f"{EMPLOYER}董事长辞职。", {"name": "司启航", "text": f"{EMPLOYER}董事长"}) == {}


def test_a_title_between_surname_and_given_name(found, spelled):
    assert found("會議由陸局長啟航主持。", "陆启航") == {"陆启航": ["陸局長啟航"]}
    assert found("會議由歐陽院長晚晴主持。", "欧阳晚晴") == {"欧阳晚晴": ["歐陽院長晚晴"]}
    assert not spelled("會議由陸局長啟航主持。", "陆启航").masked
    assert found("陆局长表示同意。", "陆表示") == {}


@pytest.mark.parametrize(
    ("listed", "written"), [("萧启航", "肖启航"), ("付启航", "傅啟航"), ("陆喆航", "陆哲航")]
)
def test_a_variant_character(found, listed, written):
    assert found(f"医生{written}获奖。", listed) == {listed: [written]}


def test_a_variant_is_not_sought_in_a_word_or_out_of_its_place(found):
    assert found("他付出很多。陆肖航也是。", "傅出", "陆萧航") == {}


CAPTAIN = {"name": "伊戈尔·彼得罗维奇·扎莫日年科", "text": "俄罗斯商人，砚桥航运公司船长"}


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("伊戈尔·扎莫日年科被捕。", "伊戈尔·扎莫日年科"),
        ("扎莫日年科被捕。", "扎莫日年科"),
        ("砚桥航运船长伊戈尔被捕。", "伊戈尔"),
    ],
)
def test_part_of_a_foreign_name(found, text, written):
    assert found(text, CAPTAIN) == {CAPTAIN["name"]: [written]}


@pytest.mark.parametrize("text", ["歌手伊戈尔来华。", "奥列格·扎莫日年科来华。扎莫日年科是歌手。"])
def test_a_common_part_or_another_persons_is_not_sighted(found, text):
    assert found(text, CAPTAIN) == {}


def test_a_part_within_a_longer_word_is_not_sighted(found):
    assert found("俄罗斯导演来访。", {"name": "汤米·罗斯", "text": "俄罗斯导演"}) == {}


def test_a_store_finds_a_mask_once_the_entry_names_the_employer(tmp_path):
    store = Store(tmp_path / "work.db")
    document = Document("砚桥纺织董事长陆某被留置。", "a")
    store.add([document], KnowledgeBase([Entry("1", "陆启航", "商人")]))
    assert not store.links()
    store.add([], KnowledgeBase([Entry("1", "陆启航", f"{EMPLOYER}董事长")]))
    assert [link.name for link in store.links()] == ["陆启航"]


@pytest.mark.parametrize("written", ["维克多·扎莫连科", "维克托·扎莫联科"])
def test_another_transliteration_of_one_part_is_reviewed(found, spelled, written):
    name, text = "维克托·扎莫连科", f"副总裁{written}访华。"
    assert found(text, name) == {name: [written]}
    assert spelled(text, name).needs_review
    assert found("副总裁伊戈尔·扎莫连科访华。", name) == {}


@pytest.mark.parametrize(
    ("employer", "text", "written"),
    [
        ("宜宾市水务局", "被告人龚某1，系宜宾市水务局副局长。", "龚某"),
        ("宜宾市第四中学", "宜宾四中龚校长介绍了情况。", "龚校长"),
        ("腾讯", "腾讯员工龚某被带走。", "龚某"),
    ],
)
def test_numbered_masks_schools_and_bare_brands(found, employer, text, written):
    entry = {"name": "龚树声", "columns": (("单位", employer),)}
    assert found(text, entry) == {"龚树声": [written]}


def test_a_name_that_the_list_masks_is_found_where_something_points_to_it(found, spelled):
    entry = {"name": "龚*声", "columns": (("单位", "宜宾市水务局"),)}
    assert found("宜宾市水务局副局长龚树声被查。", entry) == {"龚*声": ["龚树声"]}
    assert spelled("宜宾市水务局副局长龚树声被查。", entry).needs_review
    assert found("宜宾市水务局副局长龚树林被查。", entry) == {}
    assert found("歌手龚树声发行新专辑。", entry) == {}
