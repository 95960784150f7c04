import pytest

from mingshi.names.firms import short_forms
from mingshi.names.registered import Firm, parse_firm


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("苏州市芷澄光电股份有限公司", Firm("苏州", "芷澄光电", "", True)),
        ("江苏省常州市芷澄轴承有限责任公司", Firm("常州", "芷澄轴承", "", False)),
        ("芷澄(上海)贸易有限公司", Firm("", "芷澄贸易", "上海", False)),
        ("内蒙古芷澄乳业(集团)股份有限公司", Firm("内蒙古", "芷澄乳业集团", "", True)),
        ("嘉兴芷澄投资合伙企业(有限合伙)", Firm("嘉兴", "芷澄投资", "", False)),
        ("株式会社芷澄制作所", Firm("", "芷澄制作所", "", False)),
        ("陆启航", None),
    ],
)
def test_the_parts_of_a_registered_name(name, parts):
    assert parse_firm(name) == parts


def test_the_usual_short_forms_are_the_likeliest():
    forms = short_forms("蘇州芷澄光電科技股份有限公司")
    assert {"芷澄光电", "芷澄股份", "芷澄科技", "芷澄公司", "苏州芷澄", "st芷澄"} <= set(forms)
    assert forms["芷澄光电"] > forms["st芷澄"] > forms.get("光电科技", 0)


def test_a_person_has_no_short_forms():
    assert not short_forms("陆启航")
