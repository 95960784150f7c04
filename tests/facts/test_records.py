import random

import pytest

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiWarning
from mingshi.facts.entries import record_of
from mingshi.facts.record import Record

NAME = "邵云帆"


def of_entry(text="", **columns):
    return record_of(Entry("1", NAME, text, columns=tuple(columns.items())))


def of_mention(text, date=""):
    document = Document(text.replace("□", NAME), date=date)
    return Linker(names=NAME).describe([document])[0].clues.record


def years(record, field):
    return [tuple(day // 10_000 for day in claim.value) for claim in record.of(field)]


def posts(record):
    return [("".join(post.units), post.title) for post in record.posts]


@pytest.mark.parametrize(
    ("description", "born", "died"),
    [
        ("男，1962年10月生，教师。", 1962, None),
        ("（1910年1月27日－1999年2月11日），记者。", 1910, 1999),
        ("（1935.06.15- ）工程师。", 1935, None),
        ("生于1901年，1980年在上海逝世。", 1901, 1980),
        ("北宋画家。", None, 1368),
        ("研究唐代文学的学者。", None, None),
        ("1998年生产了第一台样机。", None, None),
        ("第五代导演。", None, None),
        ("清华大学(1998-2002)毕业。", None, None),
        ("工程师。2015年父亲去世，此后回乡。", None, None),
        ("画家，师从白晓山（1902—1988）。长女1990年出生。", None, None),
    ],
)
def test_an_entrys_life(description, born, died):
    record = of_entry(description)
    assert [last for _, last in years(record, "birth")] == [born] * bool(born)
    assert [last for _, last in years(record, "death")] == [died] * bool(died)


def test_a_long_description_erases_no_column():
    record = of_entry(
        "爱好书法，常参加社区活动。" * 300, 性别="F", 生日="1980.05", 单位="青澜港务集团"
    )
    assert record.of("sex")[0].value == "female"
    assert years(record, "birth") == [(1980, 1980)]
    assert posts(record) == [("青澜港务集团", "")]


def test_a_post_at_the_end_of_a_long_description():
    record = of_entry("爱好书法，常参加社区活动。" * 300 + "现任青澜港务集团总会计师。")
    assert ("青澜港务集团", "总会计师") in posts(record)


def test_several_posts_in_a_cell_pair_up():
    record = of_entry(单位="云杉药业股份有限公司；海鸥电气有限公司", 职务="董事长/董事；监事")
    assert posts(record) == [
        ("云杉药业股份有限公司", "董事长"),
        ("云杉药业股份有限公司", "董事"),
        ("海鸥电气有限公司", "监事"),
    ]


def test_a_school_attended_is_no_employer():
    record = of_entry("毕业于松岭大学，现任云杉药业总经理。", 毕业院校="青澜师范学院")
    assert posts(record) == [("云杉药业", "总经理")]


@pytest.mark.parametrize(
    ("name", "word", "kind"),
    [
        ("松岭农林大学", "", "organisation"),
        ("云杉", "民营企业", "organisation"),
        ("云杉", "LegalEntity", "organisation"),
        (NAME, "Individual", "person"),
    ],
)
def test_types(name, word, kind):
    assert record_of(Entry("1", name, type=word)).of("type")[0].value == kind


@pytest.mark.parametrize(
    ("text", "sex", "born"),
    [
        ("被告人□，女，1990年7月2日出生，无业。", "female", (1990, 1990)),
        ("被执行人：□\n性别：男\n出生日期：1971-02-03", "male", (1971, 1971)),
        ("□（男，40岁）驾车离开。", "male", (1979, 1981)),
        ("90后女店主□把生意做到了国外。", "female", (1990, 1999)),
        ("其妻□也到了现场。", "female", None),
        ("□与妻子沈月华（女，1968年生）共同受贿。", None, None),
        ("□的父亲，男，75岁，退休工人。", None, None),
        ("□撞倒一名行人，男，65岁。", None, None),
        ("女排主教练□表示满意。", None, None),
        ("□，现任科长；陆小青，女，1976年1月生。", None, None),
        ("□8岁学琴，从业30年。", None, None),
    ],
)
def test_a_fact_belongs_to_its_own_person(text, sex, born):
    record = of_mention(text, "2020年6月1日")
    assert [claim.value for claim in record.of("sex") if claim.sure] == [sex] * bool(sex)
    assert years(record, "birth") == [born] * bool(born)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("青澜市水务局原副局长□被查。", [("青澜市水务局", "副局长")]),
        ("松岭大学化学学院□教授获奖。", [("松岭大学化学学院", "教授")]),
        ("云杉药业发布公告称，公司董事长□已辞职。", [("云杉药业", "董事长")]),
        ("云杉药业总经理陆启航接受采访时，司机□等在门外。", [("", "司机")]),
    ],
)
def test_a_mentions_posts(text, expected):
    assert posts(of_mention(text)) == expected


def test_a_record_survives_json():
    record = of_mention("青澜市水务局局长□，男，1970年生，山东青岛人。", "2021-03-04")
    assert len(record.claims) > 2
    assert Record.from_plain(record.plain()) == record


def test_a_column_that_often_cannot_be_read_draws_one_warning():
    rows = [{"name": f"邵云{given}", "生日": "不详", "性别": "男"} for given in "帆舟岚川"]
    with pytest.warns(MingshiWarning, match="column 生日") as caught:
        KnowledgeBase.from_records(rows)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("text", "sex"),
    [
        ("□休完产假，回到了窗口。", "female"),
        ("警方传唤□到案。邵男坦承不讳。", "male"),
        ("摊主□生意不错。邵大姐说，一天能卖两百碗。", "female"),
        ("□与丈夫共同经营一家面馆。", "female"),
        ("女被告□当庭认罪。", "female"),
        ("□是家里的独子。", "male"),
        ("记者见到了柯明轩。站长□走过来，她递上一份名册。", "female"),
        ("□送一名乘客去医院，乘客的妻子正在待产。", None),
    ],
)
def test_a_sex_that_the_text_only_implies(text, sex):
    assert {claim.value for claim in of_mention(text).of("sex")} == {sex} - {None}


@pytest.mark.parametrize(
    ("text", "possible", "impossible"),
    [
        ("年过花甲的□还在跑船。", 1960, 1990),
        ("读小学二年级的□得了冠军。", 2015, 1980),
        ("□今年才二十五，已经当了站长。", 1998, 1970),
        ("廿六岁司机□被捕。", 1997, 1970),
        ("球队派上了2006年出生的小将□。", 2006, 1990),
        ("店主□是个“95后”，很会做生意。", 1996, 1980),
        ("茶商□生于上世纪四十年代。", 1945, 1960),
        ("木匠□昨天过了九十大寿。", 1933, 1980),
        ("□\t男\t1971-06-09", 1971, 1972),
    ],
)
def test_an_age_that_the_text_only_implies(text, possible, impossible):
    ((first, last),) = years(of_mention(text, "2023-05-01"), "birth")
    assert first <= possible <= last
    assert not first <= impossible <= last


@pytest.mark.parametrize(
    "text",
    [
        "教练□带着2009年出生的一批孩子夺冠。",
        "□面前这位70岁的大爷不肯离开。",
        "□已经落网。案发时他30岁。",
        "□的弟子今年才15岁。",
        "□今年已十次登门。",
    ],
)
def test_the_age_of_those_beside_a_person_is_not_theirs(text):
    assert not of_mention(text, "2023-05-01").of("birth")


@pytest.mark.parametrize("before", ["□涉嫌诈骗，现予通缉。其", "经查，□的"])
def test_a_number_that_does_not_follow_the_name_at_once(before):
    (claim,) = of_mention(f"{before}身份证号为420106198503124414。").of("identity")
    assert claim.sure


def test_a_form_may_give_its_fields_before_the_name():
    form = "性别：男\n科室：内科\n姓名：柯明轩\n\n性别：女\n姓名：□\n\n性别：男\n姓名：谷闻笛"
    assert [claim.value for claim in of_mention(form).of("sex")] == ["female"]


@pytest.mark.parametrize(
    ("columns", "died"),
    [
        ({"生卒年": "1902—1977"}, 1977),
        ({"简介": "原嵊州某剧团演员，2018年因车祸去世。"}, 2018),
        ({"朝代": "清"}, 1940),
        ({"备注": "2009年已被执行死刑"}, 2009),
        ({"简介": "京剧演员（1911—1987），工老生。"}, 1987),
        ({"简介": "正在为苏轼（1037—1101）写传记。"}, None),
    ],
)
def test_a_death_in_a_list(columns, died):
    assert [last for _, last in years(of_entry(**columns), "death")] == [died] * bool(died)


def test_a_number_under_any_header():
    assert years(of_entry(ID="420106198503124414"), "birth") == [(1985, 1985)]


def test_a_firm_is_no_person_for_having_its_directors_particulars():
    columns = (("性别", "男"), ("身份证号", "420106198503124414"))
    record = record_of(Entry("1", "武汉岚川贸易有限公司", columns=columns))
    assert [(claim.field, claim.value) for claim in record.claims] == [("type", "organisation")]


@pytest.mark.parametrize(
    ("text", "is_alive"),
    [
        ("2021年3月，□承包了鱼塘。", True),
        ("2021年3月，□纪念馆开馆。", False),
        ("醋坊始建于1896年，□是它的传人。", False),
    ],
)
def test_a_story_of_today_shows_someone_alive_unless_it_remembers_them(text, is_alive):
    assert years(of_mention(text), "alive") == [(2021, 2021)] * is_alive


def test_any_jumble_of_particulars_gives_claims_that_quote_the_text():
    rng = random.Random(0)
    pieces = (
        "□ □ □ ， 。 \n ： 姓名： 性别：女 身份证号 420106198503124414 年满 廿六 岁 95后 是 的 邵女"
    )
    pieces += " 与丈夫 生于上世纪 四十年代 2021年 于 光绪年间 民国 一八八六年 出生 同学 今年才 男 ("
    for _ in range(300):
        text = "□" + "".join(rng.choices([*pieces.split(" "), " "], k=rng.randint(1, 14)))
        for claim in of_mention(text, rng.choice(("", "2023-05-01"))).claims:
            assert text.replace("□", NAME)[slice(*claim.span)] == claim.text != ""
