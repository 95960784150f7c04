import datetime
import random

import pytest

from mingshi.facts.cells import cell_claims
from mingshi.facts.columns import BOOKKEEPING, field_of
from mingshi.facts.dates import read_date, read_period
from mingshi.facts.identity import compare_numbers, read_number

DAY, MONTH, YEAR = (19720408, 19720408), (19720401, 19720431), (19720101, 19721231)


@pytest.mark.parametrize(
    ("written", "days"),
    [
        *((each, DAY) for each in ("1972-04-08", "1972/4/8", "19720408", "１９７２年４月８日")),
        *((each, DAY) for each in ("一九七二年四月八日", "民國61年4月8日", "061/04/08", "0610408")),
        *((each, DAY) for each in ("8 Apr 1972", "April 8th, 1972", "26397", "1972-04-08T09:30")),
        *((each, MONTH) for each in ("1972.04", "1972.4", "197204", "1972年4月", "Apr 1972")),
        *((each, YEAR) for each in ("1972", "1972年", "61年次")),
        ("28/04/1972", (19720428, 19720428)),
        ("04/08/1972", (19720408, 19720804)),
        ("1972年农历腊月", (19720101, 19730231)),
        ("08-Apr-72", DAY),
        ("1972.1", (19720101, 19721031)),
        ("约1972年", (19700101, 19741231)),
        *((each, None) for each in ("不详", "", "—", "n/a", "4月", "公元前551年")),
    ],
)
def test_dates(written, days):
    assert read_date(written) == days


@pytest.mark.parametrize("seed", range(20))
def test_every_usual_spelling_of_a_day_includes_that_day(seed):
    day = datetime.date(1930, 1, 1) + datetime.timedelta(random.Random(seed).randrange(30_000))
    for style in ("%Y%m%d", "%Y.%m", "%d/%m/%Y", "%m/%d/%Y", "%Y年%m月%d日", "%d %B %Y"):
        first, last = read_date(day.strftime(style))
        assert first <= int(day.strftime("%Y%m%d")) <= last


def test_periods():
    assert read_period("2009年至2014年任") == (20090101, 20141231)
    assert read_period("2009年3月起")[0] == 20090301
    assert read_period("2009年毕业") is None


@pytest.mark.parametrize(
    ("other", "level"),
    [
        ("330106197204081537", "agrees"),
        ("330106********1537", "agrees"),
        ("3301****1537", "agrees"),
        ("330106197204081000", "agrees"),
        ("330106720408153", "agrees"),
        ("3.30106E+17", "compatible"),
        ("3301061972********", "compatible"),
        ("330106197204082217", "conflicts"),
        ("330106XXXXXXXX2217", "conflicts"),
        ("330106197204081531", "compatible"),
        ("E12345678", None),
    ],
)
def test_identity_numbers(other, level):
    assert compare_numbers("330106197204081537", read_number(other.lower())) == level


def test_a_number_gives_birth_and_sex_as_far_as_it_can_be_read():
    def read(cell):
        return {each.field: each.value for each in cell_claims("identity", "证件号", cell)}

    assert read("330106197204081537").items() >= {"birth": DAY, "sex": "male"}.items()
    assert read("330106197204081000").keys() == {"identity", "birth"}
    assert read("330106********1529")["sex"] == "female"
    assert read("不详") == {}


@pytest.mark.parametrize(
    ("field", "headers"),
    [
        ("birth", "出生年月 生日 DOB birth_date 出生日期（必填）"),
        ("sex", "性別 Gender sex"),
        ("identity", "身份证号 证件号码 证件编号 ID_Number 统一社会信用代码"),
        ("origin", "籍贯 出生地 户籍所在地 POB"),
        ("employer", "工作单位 任職機構 Employer 所在公司"),
        ("title", "职务 现任职务 Position 单位及职务"),
        (BOOKKEEPING, "风险等级 更新日期 联系电话 last_seen 证件类型 录入人"),
        ("associate", "配偶出生日期 法定代表人"),
        ("prose", "备注 工作经历"),
        ("background", "毕业院校 行业"),
    ],
)
def test_headers(field, headers):
    assert {field_of(header) for header in headers.split()} == {field}
