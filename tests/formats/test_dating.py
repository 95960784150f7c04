import pytest

from mingshi.formats import read_documents


@pytest.mark.parametrize(
    ("name", "opening", "date"),
    [
        ("2012-07-09.txt", "", "2012-07-09"),
        ("20120709_简报.txt", "", "2012-07-09"),
        ("2012年7月9日 纪要.txt", "", "2012-07-09"),
        ("a.txt", "\n２０１２年７月９日　星期一\r\n", "2012-07-09"),
        ("a.txt", "二〇一二年十二月二十一日\n", "2012-12-21"),
        ("2020-01-01.txt", "发布时间：2012/7/9 08:30\n", "2012-07-09"),
        ("a.txt", "1962年7月9日出生的", ""),
        ("邵景澜1962-07-09.txt", "", ""),
        ("20120230.txt", "", ""),
        ("2012070912345.txt", "", ""),
        ("20120709ab.txt", "", ""),
    ],
)
def test_a_file_is_dated_by_its_first_line_or_its_name(tmp_path, name, opening, date):
    (tmp_path / name).write_bytes(f"{opening}邵景澜检查了堤防。".encode())
    (document,) = read_documents(tmp_path)
    assert document.date == date


def test_a_table_is_not(tmp_path):
    (tmp_path / "2012-07-09.csv").write_text("id,text\n1,邵景澜检查了堤防。\n", encoding="utf-8")
    assert [document.date for document in read_documents(tmp_path)] == [""]
