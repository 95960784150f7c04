"""Whatever the text, the rows are sound and the who's who can be written."""

import random
from itertools import pairwise

import pytest

from mingshi import Document, Linker, find_people
from mingshi.people.writing import write_people

WORDS = """
邵景澜 邵 景澜 邵局长 小邵 邵某 某某 ，字子瑜 姓岑名岳 ，原名 笔名 绰号“疤脸” 的 说 ，男，1970年生
拉尔斯·维斯特加德 维斯特加德 · Tom 陈姓男子 青溪市水利局局长 【编辑: 】 。 ， 、 （ ） “ ” 欧阳 夫人
\ud800 𠮷 \u200b 名 字 姓"""
PIECES = [*WORDS.split(), " ", "\n", "\r\n"]


@pytest.mark.parametrize("seed", range(6))
def test_rows_point_into_their_text_and_no_mention_is_in_two(seed, tmp_path):
    rng = random.Random(seed)
    texts = ["".join(rng.choices(PIECES, k=rng.randrange(40))) for _ in range(12)]
    documents = [
        Document(text, str(at), date=rng.choice(["", "2020-1-5", "不详"]))
        for at, text in enumerate(texts)
    ]
    engine = "template" if seed == 0 else "default"
    for text, rows in zip(texts, Linker(engine=engine).link_each(documents), strict=True):
        spans = sorted(span for row in rows for span in row.mentions)
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
        assert len({(row.name, row.bearer) for row in rows}) == len(rows)
        assert all((row.entity is None) == (row.kind == "other") for row in rows)
    people = find_people(documents, engine=engine)
    assert len({person.id for person in people}) == len(people) > 0
    for ending in ("html", "xlsx", "csv", "jsonl"):
        write_people(people, tmp_path / f"people.{ending}")
