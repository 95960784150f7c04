"""Who is who across names. Everyone here is invented."""

import random

import pytest

from mingshi import Document, KnowledgeBase, Linker


def rows_of(texts, linker=None):
    documents = [Document(text, f"d{at}") for at, text in enumerate(texts)]
    return (linker or Linker()).link_each(documents)


def entity_at(texts, rows, at, spelling):
    found = {k.entity for k in rows[at] for a, b in k.mentions if texts[at][a:b] == spelling}
    assert len(found) == 1, (spelling, rows[at])
    return found.pop()


def assert_people(texts, *people):
    rows = rows_of(texts)
    found = [{entity_at(texts, rows, *mention) for mention in person} for person in people]
    assert all(len(entities) == 1 for entities in found), found
    assert len(set().union(*found)) == len(people), found


@pytest.mark.parametrize(
    ("text", "name", "spelled"),
    [
        (
            "丹麦建筑师拉尔斯·维斯特加德昨天到访成都。维斯特加德说，新图书馆明年动工。",
            "拉尔斯·维斯特加德",
            ["拉尔斯·维斯特加德", "维斯特加德"],
        ),
        (
            "青溪县水利局局长邵景澜昨天检查了堤防。邵局长要求汛前完成加固。",
            "邵景澜",
            ["邵景澜", "邵局长"],
        ),
        ("大学生柯明轩今年毕业。同学们都说，小柯做事最认真。", "柯明轩", ["柯明轩", "小柯"]),
        ("教練顧承宇帶隊奪冠。賽後，顧教練承宇向球迷致謝。", "顧承宇", None),
    ],
)
def test_a_short_form_joins_the_full_name_in_its_document(text, name, spelled):
    (row,) = Linker().link(text)
    assert row.name == name
    assert spelled in (None, [text[start:end] for start, end in row.mentions])


@pytest.mark.parametrize(
    "text",
    [
        "司机邵景澜昨天把车停在门口。随后，邵局长上车前往堤防。",
        "记者邵景澜报道：暴雨过后，市民邵先生家中进水。",
        "被告人邵景澜昨天受审。被害人邵某没有出庭。",
    ],
)
def test_another_of_the_same_surname_does_not(text):
    (row,) = (row for row in Linker().link(text) if row.name == "邵景澜")
    assert len(row.mentions) == 1


def test_a_surname_goes_to_the_full_name_whose_story_it_continues():
    texts = [
        "冰岛地热公司总工程师古纳尔·哈尔多松介绍，火山口附近的深井发电机组已经并网。",
        "大提琴家索菲娅·哈尔多松将在上海举办独奏音乐会，曲目包括巴赫的无伴奏组曲。",
        "哈尔多松在独奏音乐会上加演了一首巴赫，这把大提琴已有三百年历史。",
        "哈尔多松表示，地热深井的发电机组检修之后，火山口电站的出力会再提高一成。",
    ]
    assert_people(
        texts,
        [(0, "古纳尔·哈尔多松"), (3, "哈尔多松")],
        [(1, "索菲娅·哈尔多松"), (2, "哈尔多松")],
    )


def test_a_stated_alias_joins_documents_that_have_only_one_of_the_names():
    texts = [
        "画家郦青崖，原名郦德福，1958年生于绍兴，以水墨乌篷船闻名。",
        "郦青崖的水墨画展昨天在杭州开幕，展出乌篷船系列六十幅。",
        "绍兴一所小学收到校友郦德福捐赠的十幅水墨画。",
    ]
    assert_people(texts, [(0, "郦青崖"), (0, "郦德福"), (1, "郦青崖"), (2, "郦德福")])


@pytest.mark.parametrize(
    "text",
    [
        "郦青崖的妻子沈若兰，笔名白汀，是一位诗人。",
        "郦青崖创办了青崖文化传播有限公司（简称青崖文化）。",
        "郦青崖得了一口宝刀，又名“秋水寒”，重十二斤。",
    ],
)
def test_the_other_name_of_a_wife_a_firm_or_a_thing_is_not_his(text):
    rows = Linker().link(text)
    (own,) = (row.entity for row in rows if row.name == "郦青崖")
    assert [row.name for row in rows if row.entity == own] == ["郦青崖"]


def test_a_courtesy_name_joins_its_owner_and_a_shared_one_whoever_is_there():
    texts = [
        "座中一人，姓岑，名岳，字伯峻，河内人也。又有一人，乃吴郡陆湛，字子澄。岑岳与陆湛相见大喜。",
        "却说岑岳引兵到江口。陆湛曰：“伯峻远来辛苦。”岑岳曰：“子澄何出此言？”",
        "有一少年来投，姓蒯名渊，字子澄，颍川人也。蒯渊善使长枪。",
        "次日蒯渊出马。众将皆曰：“子澄真勇将也。”蒯渊大喜。",
    ]
    assert_people(
        texts,
        [(0, "伯峻"), (1, "岑岳"), (1, "伯峻")],
        [(0, "陆湛"), (1, "陆湛"), (1, "子澄")],
        [(2, "蒯渊"), (3, "蒯渊"), (3, "子澄")],
    )


def test_a_rare_name_is_one_person_whatever_the_topic():
    texts = [
        "兽医亓望岫为保护区的雪豹做了手术。",
        "市民亓望岫反映，小区的电梯已经停运两周。",
        "业余围棋赛落幕，亓望岫获得冠军。",
    ]
    assert_people(texts, [(at, "亓望岫") for at in range(3)])


def test_unless_a_fact_conflicts():
    texts = [
        "被告人亓望岫，男，1971年3月2日出生，因醉酒驾驶被判处拘役。",
        "被告人亓望岫，女，1994年8月9日出生，因醉酒驾驶被判处拘役。",
    ]
    assert_people(texts, [(0, "亓望岫")], [(1, "亓望岫")])


def test_a_placeholder_belongs_to_its_case():
    texts = [
        "3月4日，被告人孙某某在泉州市一家金店盗走十一条项链，经鉴定价值八万元。",
        "6月9日，被告人孙某某在太原市一家金店盗走三只手镯，经鉴定价值五万元。",
        "泉州金店失窃案宣判，盗走十一条项链的孙某某被判处有期徒刑四年。",
    ]
    assert_people(texts, [(0, "孙某某"), (2, "孙某某")], [(1, "孙某某")])


def test_numbered_placeholders_are_different_people_and_some_firm_is_nobody():
    rows = Linker().link("被告人林某1与林某2在上海某医院发生口角，林某3月离开本市。")
    assert [row.name for row in rows] == ["林某", "林某1", "林某2"]


def test_discover_links_the_list_and_finds_everyone_else():
    kb = KnowledgeBase.from_records([{"id": "P1", "name": "郦青崖", "text": "画家，擅长水墨。"}])
    texts = ["画家郦青崖，原名郦德福，他的水墨画展昨天开幕，评论家谷闻笛到场。"]
    assert [row.name for row in rows_of(texts, Linker(kb))[0]] == ["郦青崖"]
    rows = {row.name: row for row in rows_of(texts, Linker(kb, discover=True))[0]}
    assert (rows["郦青崖"].label, rows["谷闻笛"].kind) == ("P1", "out")
    assert (rows["郦德福"].entity, rows["郦德福"].review) == ("P1", True)
    assert rows["谷闻笛"].entity not in (None, "P1")


def test_alone_joins_nothing_across_documents():
    rows = rows_of(["兽医亓望岫做了手术。", "兽医亓望岫接受采访。"], Linker(alone=True))
    assert rows[0][0].entity != rows[1][0].entity


def test_neither_order_nor_an_unrelated_document_changes_an_id():
    documents = [
        Document("画家郦青崖，原名郦德福，生于绍兴。", "b"),
        Document("心外科主任王建军完成了一台搭桥手术。", "c"),
        Document("心外科主任王建军说，搭桥手术已很成熟。", "d"),
    ]
    before = {(row.doc, row.name): row.entity for row in Linker().link(documents)}
    documents.append(Document("前锋王建军梅开二度，球队客场取胜。", "a"))
    random.Random(0).shuffle(documents)
    after = {(row.doc, row.name): row.entity for row in Linker().link(documents)}
    assert after.items() > before.items()
    assert after["a", "王建军"] not in before.values()


def test_each_string_gets_its_own_rows_in_the_order_given():
    chunks = ["记者陆启航报道。", "今天下雨。", "教授沈月华发言。", "记者陆启航报道。"]
    rows = Linker().link_each(iter(chunks))
    assert [[row.name for row in own] for own in rows] == [["陆启航"], [], ["沈月华"], ["陆启航"]]


def test_old_prose_gives_names_in_its_own_ways():
    text = (
        "郓州有个财主，姓柳，双名承恩，表字泽民，家中颇有田产。那汉说道：“小人姓沈，名铁山，"
        "江湖上都唤做拦江虎。”柳承恩大喜。沈铁山谢了，自去客房安歇。"
    )
    assert_people([text], [(0, "柳承恩"), (0, "泽民")], [(0, "沈铁山"), (0, "拦江虎")])


def test_a_given_name_that_ends_like_a_title_is_no_title():
    rows = Linker().link("村民邵云长和邵景澜是邻居，邵云长家里养了三头牛。")
    assert [row.name for row in rows] == ["邵云长", "邵景澜"]


def test_a_pen_name_takes_its_bylines_but_not_a_namesake_with_another_job():
    texts = [
        "图书馆馆长郦青崖，笔名柳汀，出版了一本散文集。",
        "昨夜大雨，河口村的秧苗没有受损。（通讯员 柳汀）",
        "重读柳汀先生的旧信，不禁落泪。",
        "远帆机械有限公司焊工柳汀获得技能比赛冠军。",
    ]
    assert_people(texts, [(0, "郦青崖"), (1, "柳汀"), (2, "柳汀")], [(3, "柳汀")])


def test_a_nickname_after_a_verb_of_calling_is_stated():
    texts = ["为首的头领叫岑伯峻。岑伯峻绰号唤做穿云雕，善使长枪。"]
    assert_people(texts, [(0, "岑伯峻"), (0, "穿云雕")])


def test_a_name_in_religion_is_a_person_though_no_other_is_given():
    (monk,), others = rows_of(["山上住着一位老道，道号栖霞子。", "请记下频道号码，再看车道号牌。"])
    assert (monk.name, others) == ("栖霞子", [])


def test_a_story_may_honour_someone_before_it_names_them():
    text = "店家迎上前道：“岑大侠里面请。”岑伯峻道：“有劳了。”"
    (row,) = Linker().link(text)
    assert [text[start:end] for start, end in row.mentions] == ["岑大侠", "岑伯峻"]


def test_and_is_not_the_name_of_whoever_meets_its_bearer():
    texts = ["岑伯峻来到山下，遇见个老道，道号栖霞子。"]
    assert_people(texts, [(0, "岑伯峻")], [(0, "栖霞子")])
