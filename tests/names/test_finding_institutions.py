import pytest


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("青澜师范大学", "青澜师大"),
        ("青澜理工大学", "青澜理工"),
        ("青澜工业大学", "青工大"),
        ("青澜市第三人民医院", "青澜市三院"),
        ("青澜市第三人民医院", "青澜市第三医院"),
        ("青澜大学附属第一医院", "青澜大学附一院"),
        ("九江市人力资源和社会保障局", "九江市人社局"),
        ("九江市市场监督管理局", "九江市市场监管局"),
        ("九江市发展和改革委员会", "九江发改委"),
        ("青澜大学附属第一医院", "青澜大学第一附属医院"),
        ("九江市纪律检查委员会", "九江市纪委"),
        ("九江市芷澄律师事务所", "芷澄律所"),
        ("九江市芷澄种植专业合作社", "芷澄种植专业合作社"),
        ("九江市中级人民法院", "九江中院"),
        ("九江市浔阳区人民法院", "浔阳法院"),
        ("九江市公安局交通警察支队", "九江市交警支队"),
        ("中国证券监督管理委员会", "证监会"),
        ("中国工商银行股份有限公司", "工行"),
    ],
)
def test_a_usual_abbreviation(found, listed, written):
    assert found(f"记者从{written}获悉，调查已结束。", listed) == {listed: [written]}


@pytest.mark.parametrize(
    ("listed", "other"),
    [
        ("九江市人力资源和社会保障局", "宜春市人社局"),
        ("青澜市第三人民医院", "青澜市二院"),
        ("青澜市第三人民医院", "青澜市人民医院"),
        ("青澜市中心医院", "青澜市中医院"),
        ("青澜师范大学", "青澜大学"),
        ("青澜师范大学", "青澜师大附中"),
        ("吉林省财政厅", "吉林市财政厅"),
        ("北京市朝阳区人民法院", "长春市朝阳区法院"),
        ("国家发展和改革委员会", "江西省发改委"),
        ("中华人民共和国国防部", "伊朗国防部"),
    ],
)
def test_another_institution_of_a_like_name(found, listed, other):
    assert found(f"记者从{other}获悉，调查已结束。", listed) == {}


def test_a_bureau_with_no_place_is_that_of_the_last_city_named(found):
    bureaus = ("九江市住房和城乡建设局", "宜春市住房和城乡建设局")
    assert found("九江市连降暴雨。昨天，市住建局叫停了施工。", *bureaus) == {
        bureaus[0]: ["市住建局"]
    }


def test_a_name_with_no_place_has_a_bearer_in_every_town(spelled):
    assert spelled("第一人民医院发布通告。", "第一人民医院").bearers > 100
    assert spelled("青澜市第一人民医院发布通告。", "青澜市第一人民医院").bearers == 1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("中国人民银行", "央行"),
        ("中国科学院", "中科院"),
        ("台灣積體電路製造股份有限公司", "台積電"),
        ("北京大学第六医院", "北医六院"),
        ("云麓师范大学附属中学", "云麓师大附中"),
        ("云麓大学医学院附属仁澜医院", "仁澜医院"),
        ("國立雲麓大學醫學院附設醫院", "雲大醫院"),
        ("绵阳市妇幼保健院", "绵阳妇保院"),
        ("国家税务总局绵阳市税务局", "绵阳市税务局"),
        ("绵阳市公安局涪城分局", "涪城公安分局"),
    ],
)
def test_nicknames_and_the_units_of_larger_bodies(found, name, written):
    assert found(f"昨天，{written}发布了通知。", name) == {name: [written]}


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("中国人民银行", "韩国央行"),
        ("中国人民大学", "人大"),
        ("复旦大学", "华山医院"),
        ("南京大学附属仁澜医院", "沈阳仁澜医院"),
        ("南京大学附属儿童医院", "儿童医院"),
        ("国家税务总局绵阳市税务局", "德阳市税务局"),
    ],
)
def test_a_nickname_of_something_else_is_no_hit(found, name, written):
    assert found(f"昨天，{written}发布了通知。", name) == {}
