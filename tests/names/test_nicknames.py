SCHOLAR = {"name": "顾南枝", "text": "字子栖，清代画家，官至扬州知府。"}
DEALER = {"name": "陈立舟", "text": "绰号老鬼，经营砂石场和地下钱庄。"}


def test_a_courtesy_name_counts_after_the_full_name(found):
    text = "顾南枝既至，众人皆起。子栖笑曰：不必。顾子栖遂坐。"
    assert found(text, SCHOLAR) == {"顾南枝": ["顾南枝", "子栖", "顾子栖"]}


def test_a_nickname_counts_only_where_something_points_to_the_entry(found, spelled):
    text = "警方捣毁一处地下钱庄，砂石场老板“老鬼”落网。"
    assert found(text, DEALER) == {"陈立舟": ["老鬼"]}
    assert spelled(text, DEALER).weak
    assert not found("这部电影讲的是一个老鬼在山村里吓人的故事。", DEALER)
