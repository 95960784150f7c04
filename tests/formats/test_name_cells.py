import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mingshi import Entry
from mingshi.names.cells import Listed, read_name_cell, split_aliases
from mingshi.names.spellings import spellings
from mingshi.names.stated import names_of, stated_names

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
PIECES = [*"顾南枝、/,（）()“”*1 \n：", "又名", "字", "先生", "GU Nanzhi", "aka ", "以", "为笔名"]
jumbles = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, Listed("顾南枝"))
            for cell in (
                "\u202a顾南枝\u202c",
                "顾南枝**",
                "※顾南枝",
                "顾南枝[2]",
                "3、顾南枝",
                "顾南枝同志",
                "顾南枝2",
            )
        ),
        *(
            (cell, Listed("顾南枝", ("GU Nanzhi",)))
            for cell in (
                "顾南枝 GU Nanzhi",
                "顾南枝GU Nanzhi",
                "GU Nanzhi 顾南枝",
                "GU Nanzhi / 顾南枝",
                "顾南枝\nGU Nanzhi",
                "GU Nanzhi（顾南枝）",
                "GU Nanzhi (Chinese Traditional: 顾南枝)",
            )
        ),
        ("GU, Nanzhi [顾南枝]", Listed("顾南枝", ("GU, Nanzhi",))),
        ("顾南枝 (GU Nanzhi)", Listed("顾南枝", ("GU Nanzhi",), "GU Nanzhi")),
        ("顾南枝女士*（1970年生）", Listed("顾南枝", note="1970年生", sex="女")),
        ("Ms. GU Nanzhi", Listed("GU Nanzhi", sex="女")),
        ("顾南枝 教授（女）（已故）", Listed("顾南枝", note="教授；女；已故")),
        ("顾南枝（顾小满）", Listed("顾南枝", ("顾小满",), "顾小满")),
        ("顾南枝/顾小满", Listed("顾南枝", ("顾小满",))),
        ("顾南枝（又名顾小满、顾阿满）", Listed("顾南枝", note="又名顾小满、顾阿满")),
        ("顾南枝 曾用名：顾小满", Listed("顾南枝", note="曾用名：顾小满")),
        ("顾南枝，曾用名顾小满", Listed("顾南枝", note="曾用名顾小满")),
        ("董南枝，董事", Listed("董南枝", note="董事")),
        ("顾南枝博士, JP", Listed("顾南枝", note="博士；JP")),
        ("董事长顾南枝", Listed("顾南枝", note="董事长")),
        ("“顾南枝”等3人。", Listed("顾南枝")),
        ("顾南枝* GU Nanzhi", Listed("顾南枝", ("GU Nanzhi",))),
        ("听澜公司（原观澜公司）", Listed("听澜公司", ("观澜公司",), "原观澜公司")),
        ("董南枝（董事）", Listed("董南枝", note="董事")),
        (
            "听澜科技有限公司 Tinglan Tech Co., Ltd.",
            Listed("听澜科技有限公司", ("Tinglan Tech Co., Ltd.",)),
        ),
        (
            "Tinglan Tech Co., Ltd. (听澜科技有限公司)",
            Listed("听澜科技有限公司", ("Tinglan Tech Co., Ltd.",)),
        ),
        ("Tinglan (听澜)", Listed("听澜", ("Tinglan",))),
    ],
)
def test_a_name_cell_gives_the_name_and_what_surrounds_it(cell, expected):
    assert read_name_cell(cell) == [expected]


@pytest.mark.parametrize(
    "name",
    [
        "*ST听澜",
        "顾**",
        "顾先生",
        "欧阳先生",
        "顾　枝",
        "欧阳 南枝",
        "安娜 贝克",
        "GU, Nanzhi",
        "TCL科技",
        "阿Q",
        "歼20",
        "听澜（上海）贸易有限公司",
        "青澜市文化、体育和旅游局",
        "Tinglan Ltd T/A Nanzhi",
        "AC米兰",
        "安德烈 科尔涅夫",
        "金立 S10",
    ],
)
def test_a_name_that_only_looks_decorated_is_kept(name):
    assert read_name_cell(name) == [Listed(name)]


@pytest.mark.parametrize("between", ["、", "，", ", ", " ", "/", "\n", "；", "和"])
def test_a_cell_may_name_several_people(between):
    assert read_name_cell(f"顾南枝{between}陈立舟") == [Listed("顾南枝"), Listed("陈立舟")]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("顾小满 阿满　满姐", ("顾小满", "阿满", "满姐")),
        ("顾　满;欧阳 南枝", ("顾　满", "欧阳 南枝")),
        (
            "Gu, Nanzhi; GU Xiaoman, Nancy Gu,顾小满",
            ("Gu, Nanzhi", "GU Xiaoman", "Nancy Gu", "顾小满"),
        ),
        ("['Nancy', 'Gu, Nanzhi']", ("Nancy", "Gu, Nanzhi")),
        ("Tinglan Co., Ltd.|无|N/A", ("Tinglan Co., Ltd.",)),
        ("顾小满（曾用名）、满姐", ("顾小满", "满姐")),
    ],
)
def test_aliases_are_split_into_whole_names(cell, expected):
    assert split_aliases(cell) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("导演，曾用名顾小满、顾阿满等，青澜人。", ["顾小满", "顾阿满"]),
        ("顧南枝（藝名：夏聽瀾），歌手。", ["夏聽瀾"]),
        ("江湖人称“笑面顾”“顾三刀”。", ["笑面顾", "顾三刀"]),
        ("2009年起以“南方有枝”为笔名写作。", ["南方有枝"]),
        ("字子栖，号听澜居士，清代画家。", ["顾子栖", "听澜居士"]),
        ("Director; a.k.a. GU Xiaoman; Chinese name: 顾小满", ["GU Xiaoman", "顾小满"]),
        ("作家（笔名：南方枝），出逃后化名顾小满藏匿境外。", ["南方枝", "顾小满"]),
        ("曾资助陈立舟（绰号“飞毛腿”），其同伙化名沈小澜。", []),
        ("其父顾远山，字伯高，又名顾大山。", []),
        ("导演。妻子沈听澜（艺名小澜澜）。", []),
        ("代表作《南岸》，又名南岸灯火。", []),
        ("毕业于青澜师专（现名青澜大学）。", []),
        ("字迹工整清秀且有力，号称“青澜一支笔”，曾用名不详。", []),
        ("获青澜大学名誉博士，小名石头，英文名Nancy。", []),
    ],
)
def test_a_description_states_its_own_subjects_names(text, expected):
    assert names_of("顾南枝", text) == expected


def test_short_names_are_weak():
    text = "字子栖，小名石头，英文名Nancy。"
    assert names_of("欧阳南枝", text) == ["欧阳子栖"]
    assert names_of("欧阳南枝", text, weak=True) == ["子栖", "石头", "Nancy"]


def test_an_entry_is_spelt_as_its_remarks_say():
    assert "顾小满" in spellings(Entry("1", "顾南枝", columns=(("备注", "又名顾小满"),)))


@seeded
@given(jumbles)
def test_any_cell_gives_only_pieces_of_itself(text):
    for each in stated_names(text):
        assert text[slice(*each.span)] == each.name
    for listed in read_name_cell(text):
        assert listed.name.strip()
        assert set(listed.name).union(*listed.aliases) <= set(text)
    assert all(alias and alias in text for alias in split_aliases(text))
