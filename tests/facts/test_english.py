import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mingshi import Document, Entry, KnowledgeBase, Linker
from mingshi.facts.english import as_written_in, is_guesswork, translated


def columns_of(text="", **cells):
    return dict(
        translated(Entry("1", "SHAO, Mingyuan", text, columns=tuple(cells.items()))).columns
    )


@pytest.mark.parametrize(
    "entry",
    [
        Entry("1", "邵明远"),
        Entry("1", "Shao Mingyuan", "岳阳市水利局副局长"),
        Entry("1", "邵明远", "曾任Oracle工程师，著有《The Art of Waiting》。"),
        Entry("1", "邵明远", columns=(("单位", "IBM"), ("职务", "CEO"), ("gender", "male"))),
        Entry("1", "邵明远", "演员", columns=(("source", "Weekly review of the press"),)),
    ],
)
def test_an_entry_with_no_english_is_returned_as_it_is(entry):
    assert translated(entry) is entry


@pytest.mark.parametrize(
    ("english", "employer", "title"),
    [
        ("Chairman of Hunan Lanshu Construction Group", "湖南lanshu建设集团", "董事长"),
        ("CHAIRMAN, HUNAN LANSHU STEEL CO., LTD.", "湖南lanshu钢铁有限公司", "董事长"),
        ("Hunan Lanshu Group, Sales Manager", "湖南lanshu集团", "销售经理"),
        ("Deputy Director, Yueyang Finance Bureau", "岳阳市财政局", "副局长"),
        ("Director, Hubei Provincial Department of Transport", "湖北省交通厅", "厅长"),
        ("Dean, School of Chemistry, Hunan University", "湖南大学化学学院", "院长"),
        ("President, Xiangtan Branch, Bank of China", "中国银行湘潭分行", "行长"),
        (
            "Director, Bureau of Culture, Sports and Tourism, Hengyang",
            "衡阳市文化体育和旅游局",
            "局长",
        ),
        ("Former Mayor of Shaoxing", "绍兴市人民政府", "原市长"),
        ("Deputy Party Secretary, Xinchang County Hospital", "新昌县医院", "党委副书记"),
        ("Chinese Ambassador to Chile", "中国驻智利大使馆", "大使"),
        ("Minister of Agriculture", "农业部", "部长"),
        ("Teacher, No. 3 Middle School, Hengyang", "衡阳第三中学", "教师"),
        ("Founder and CEO of Hung Fa Fishery Co.", "hungfa渔业公司", "创始人、首席执行官"),
        ("Assistant to the President, Lanshu Group", "lanshu集团", "总裁助理"),
        ("Chairman of 湖南岚枢集团", "湖南岚枢集团", "董事长"),
    ],
)
def test_a_post_is_put_in_chinese_order(english, employer, title):
    expected = {"单位": employer, "职务": title}
    assert columns_of(english) == columns_of(position=english) == expected


def test_several_posts_stay_in_matching_order():
    expected = {"单位": "lanshu集团；湖南大学", "职务": "董事；教授"}
    assert columns_of("Director of Lanshu Group and professor at Hunan University.") == expected
    cells = {"employer": "Lanshu Group; Hunan University", "position": "Director; Professor"}
    assert columns_of(**cells) == expected


def test_a_post_with_no_employer_does_not_shift_the_others():
    entry = translated(Entry("1", "Shao", columns=(("position", "Poet; Director, Lanshu Group"),)))
    assert (dict(entry.columns), entry.text) == ({"单位": "lanshu集团", "职务": "董事"}, "诗人")


def test_a_chinese_cell_pairs_with_an_english_one():
    assert columns_of(单位="岳阳市水利局", position="Director")["职务"] == "局长"
    assert columns_of(employer="Lanshu Group", 职务="监事") == {
        "单位": "lanshu集团",
        "职务": "监事",
    }


def test_chinese_posts_are_kept_beside_other_english():
    cells = {"单位": "岚枢（北京）第3分公司", "职务": "董事/经理"}
    assert columns_of("Convicted of bribery", **cells) == cells


def test_an_unknown_title_keeps_its_place_and_a_post_its_years():
    cells = {"employer": "Lanshu Group; Hunan University", "position": "Sommelier; Professor"}
    assert columns_of(**cells)["职务"].split("；")[1:] == ["教授"]
    assert columns_of(position="Mayor of Shaoxing (2010–2015)")["职务"] == "市长(2010–2015)"


def test_the_facts_of_a_sanctions_list_are_read():
    text = (
        "DOB 12 Mar 1965; alt. DOB 1966; POB Suzhou, Anhui, China; nationality China; "
        "Gender Female; National ID No. 341302196503120028 (China)"
    )
    assert columns_of(text) == {
        "出生日期": "12 Mar 1965；1966",
        "籍贯": "安徽宿州",
        "性别": "女",
        "身份证号": "341302196503120028",
    }


def test_the_facts_of_a_life_story_are_read():
    text = (
        "Shao (born 3 May 1961 in Xinchang, Zhejiang) served as vice mayor of Shaoxing from 2010 "
        "to 2015. He is a director of Lanshu Co., Ltd. His wife, born 1970, is a judge in Ningbo."
    )
    assert columns_of(text) == {
        "出生日期": "3 May 1961",
        "籍贯": "浙江新昌",
        "性别": "男",
        "单位": "绍兴市人民政府；lanshu有限公司",
        "职务": "原副市长；董事",
    }


def test_a_relatives_post_is_not_the_entrys():
    assert columns_of("Son of the Mayor of Shaoxing") == {}


@pytest.mark.parametrize(
    ("derived", "text", "written"),
    [
        ("湖南lanshu建设集团", "昨日,湖南岚枢建工集团董事长出席", "湖南岚枢建工集团"),
        ("hungfa渔业公司", "高雄鸿发水产公司", "鸿发水产公司"),
        ("湖南省财政局", "湖南省财政厅", "湖南省财政厅"),
        ("董事长", "董事局主席邵明远", "董事局主席"),
        ("宿州lanshu集团", "苏州岚枢集团", "苏州岚枢集团"),
        ("深圳makomet电气", "麦科米特电气", "深圳麦科米特电气"),
        ("ls基金", "岚枢基金经理", "岚枢基金"),
        ("旅游和文化局", "市文化和旅游局", "文化和旅游局"),
    ],
)
def test_a_translation_gives_way_to_the_text(derived, text, written):
    assert as_written_in(derived, text) == written


@pytest.mark.parametrize(
    ("derived", "text"),
    [
        ("湖南lanshu建设集团", "湖南恒远建设集团"),
        ("民政局", "市地政局和财政局"),
        ("山西省水利厅", "陕西省水利厅"),
        ("北京大学", "北京师范大学"),
        ("湖南大学", "他在化学学院任教"),
        ("深圳makomet科技", "深圳恒远科技"),
    ],
)
def test_but_not_where_the_english_says_otherwise(derived, text):
    assert as_written_in(derived, text) == derived


def test_a_brand_in_english_is_guesswork_and_one_in_pinyin_is_not():
    assert is_guesswork("深圳makomet科技") and not is_guesswork("深圳lanshu科技")


def test_an_english_entry_is_linked_and_its_namesakes_are_not():
    text = "Chairman of Hunan Lanshu Construction Group; DOB 12 Mar 1965; POB Yueyang, Hunan"
    linker = Linker(KnowledgeBase([Entry("P1", "SHAO, Mingyuan", text)]), alone=True)
    texts = (
        "湖南岚枢建工集团董事长邵明远出席签约仪式。",
        "被告人邵鸣元，男，1990年7月2日出生，无业。",
        "石家庄市第九中学体育教师邵明远带学生跳绳。",
    )
    rows = linker.link([Document(each, str(at)) for at, each in enumerate(texts)])
    assert [(row.name, row.kind) for row in rows] == [
        ("SHAO, Mingyuan", kind) for kind in ("entity", "out", "out")
    ]


def test_two_names_of_one_spelling_are_two_people():
    linker = Linker(KnowledgeBase([Entry("P1", "SHAO, Mingyuan", "Chairman of Lanshu Group")]))
    said = "石家庄市第九中学体育教师{}带学生{}。"
    texts = [
        said.format(*each) for each in (("邵明远", "跳绳"), ("邵明远", "跑步"), ("邵鸣元", "踢球"))
    ]
    texts.append("岚枢集团董事长邵明远出席了签约仪式。会后，邵鸣元说很高兴。")
    rows = linker.link([Document(each, str(at)) for at, each in enumerate(texts)])
    assert [row.label for row in rows[:3]] == ["Out_01", "Out_01", "Out_02"]
    assert [row.mentions for row in rows if row.label == "P1"] == [((7, 10),)]


WORDS = (
    "Director Vice former of at to in and a the , ( ) ; . Bureau Bank Co. Ltd. Hunan County Lanshu "
    "Finance was 3rd No. 1965 born Ambassador Assistant Minister Embassy South District 局 with /"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), st.data())
def test_any_english_gives_employers_that_a_text_without_them_leaves_alone(english, data):
    header = data.draw(st.sampled_from(("notes", "position", "employer", "department", "pob")))
    columns = columns_of(**{header: english, "former_position": "Head of Sales"})
    for unit in columns.get("单位", "").split("；"):
        assert as_written_in(unit, unit) == as_written_in(unit, "今天下雨。") == unit
