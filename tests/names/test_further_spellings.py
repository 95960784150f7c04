import pytest

from mingshi import KnowledgeBase, Linker


@pytest.mark.parametrize(
    ("row", "text", "written"),
    [
        (
            {"name": "岚芷（上海）咨询有限公司"},
            "收据上盖着岚芷上海咨询有限公司的章。",
            "岚芷上海咨询有限公司",
        ),
        ({"name": "北京邮电大学"}, "他毕业于北邮，后来留校任教。", "北邮"),
        ({"name": "山崎惠子", "text": "岚川商事代表"}, "岚川商事代表山﨑恵子致辞。", "山﨑恵子"),
        (
            {"name": "裴长贵", "单位": "禾岭镇岚溪村党支部", "职务": "书记"},
            "车到禾岭镇岚溪村，村里的裴书记已在等候。",
            "裴书记",
        ),
        (
            {"name": "巴颂·瓦塔那", "text": "泰国岚穗米业董事长"},
            "泰国岚穗米业再次参展，董事长巴颂用中文招呼观众。",
            "巴颂",
        ),
    ],
)
def test_the_entry_gets_a_row(row, text, written):
    (found,) = Linker(KnowledgeBase.from_records([row])).link(text)
    assert [text[start:end] for start, end in found.mentions] == [written]


def test_one_name_in_both_scripts_is_one_entry():
    kb = KnowledgeBase.from_records([{"id": "1", "name": "龚丽岚/龔麗嵐", "单位": "云杉药业"}])
    assert len(kb) == 1


def test_letters_that_are_an_unlikely_reading_of_a_listed_name_give_no_row():
    linker = Linker(KnowledgeBase.from_records([{"name": "黄征", "text": "歌手"}]))
    assert linker.link("论文的作者是Huang Chi，来自上海。") == []
