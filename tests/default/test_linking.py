import random
from dataclasses import replace

import pytest
from namesakes import DOCUMENTS, ENTRIES, KB, LABELS, NAME, TEXTS, labels

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiWarning
from mingshi.default.linking import blocks, resolve
from mingshi.default.terms import CHANNEL_SHIFT, Channel
from mingshi.records import Decision


def link_one(text, *entries, **options):
    return Linker(KnowledgeBase(entries or ENTRIES), **options).link(text)


def test_entries_strangers_and_words():
    assert labels(Linker(KB).link(DOCUMENTS)) == LABELS


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_documents_and_entries_changes_nothing(seed):
    rng = random.Random(seed)
    kb = KnowledgeBase(rng.sample(ENTRIES, len(ENTRIES)))
    assert Linker(kb).link(rng.sample(DOCUMENTS, len(DOCUMENTS))) == Linker(KB).link(DOCUMENTS)


@pytest.mark.parametrize(
    ("descriptions", "text", "label"),
    [
        (["女子花样滑冰选手。", "刑事辩护律师。"], "李悦在冰面上完成三周跳，拿到全场最高分。", "0"),
        (["大学物理系教授，研究超导材料。"], "快递员李悦冒着大雨把包裹送到了客户家中。", "Out_01"),
        (["复旦大学历史系教授。"], "四川农业大学兽医学院教授李悦提醒养殖户防范猪瘟。", "Out_01"),
        (
            ["唐代诗人，长于边塞诗。", "当代青年诗人。"],
            "2023年秋，诗人李悦接受记者采访，谈起新出版的诗集。",
            "1",
        ),
        (
            ["广东省的中学语文教师。", "辽宁省的中学语文教师。"],
            "湛江市语文教师李悦获得了表彰。",
            "0",
        ),
        (["北京大学教授。", "南开大学教授。"], "北大教授李悦在论坛上作了报告。", "0"),
        (["男，流行歌手。", "女，流行歌手。"], "女歌手李悦说，她的新专辑下月发行。", "1"),
        (["证券公司首席分析师。", "乒乓球教练。"], "證券分析師李悅預計，股市短期仍將震盪。", "0"),
    ],
    ids=["field", "sole entry", "near miss", "era", "hierarchy", "short form", "gender", "script"],
)
def test_each_kind_of_evidence_decides(descriptions, text, label):
    entries = [Entry(str(at), NAME, description) for at, description in enumerate(descriptions)]
    assert link_one(text, *entries)[0].label == label


def test_a_post_that_the_entry_lacks_is_never_cleared_unseen():
    entries = Entry("0", NAME, "广东省政协副主席。"), Entry("1", NAME, "辽宁省政协副主席。")
    (link,) = link_one("时任湛江市市长李悦主持会议。", *entries)
    assert next(each.label for each in link.candidates if each.label.isdigit()) == "0"
    assert link.label == "0" or link.review


def test_a_river_a_firm_and_a_person_part():
    kb = KnowledgeBase(
        [
            Entry("river", "清江", "长江的一级支流，发源于湖北省西南部，全长四百多公里。"),
            Entry("firm", "清江", "一家生产家用电器的公司。"),
            Entry("person", "清江", "青年小提琴演奏家。"),
        ]
    )
    texts = {
        "river": "连降大雨后，清江上游水位迅速上涨，沿岸乡镇已转移群众。",
        "firm": "家电企业清江公司发布财报，冰箱销量增长两成。",
        "person": "音乐会上，小提琴家清江与乐团合作演奏了协奏曲。",
    }
    links = Linker(kb).link(Document(text, doc) for doc, text in texts.items())
    assert labels(links) == {doc: doc for doc in texts}


def test_only_uses_as_a_name_are_mentions():
    text = "孩子们都很文静。市图书馆馆长文静介绍，少儿阅览室下月开放。"
    (link,) = link_one(text, Entry("1", "文静", "市图书馆馆长。"))
    assert (link.label, link.mentions) == ("1", ((text.index("文静介"), text.index("介")),))


@pytest.mark.parametrize("written", ["李　悦", "李\n悦", "李悅"])
def test_a_mention_is_reported_as_written(written):
    text = "🎬 𠀀　" + TEXTS["director"].replace(NAME, written)
    (link,) = link_one(text)
    assert (link.label, [text[start:end] for start, end in link.mentions]) == ("02", [written])


def test_a_name_at_the_end_of_a_long_text():
    assert link_one("与会代表分组讨论了工作报告。" * 500 + TEXTS["surgeon"])[0].label == "01"


def test_a_document_about_two_bearers_has_two_rows_with_the_main_one_first():
    text = TEXTS["director"] + TEXTS["surgeon"] + "李悦说，患者术后恢复良好。"
    rows = [(link.bearer, link.label, len(link.mentions)) for link in link_one(text)]
    assert rows == [(0, "01", 2), (1, "02", 1)]


def test_two_bearers_of_one_city_are_two_rows():
    entries = Entry("1", NAME, "青岛市财政局局长"), Entry("2", NAME, "青岛大学物理学院教授")
    text = "青岛市财政局局长李悦主持召开预算会议。青岛大学物理学院教授李悦发表了量子论文。"
    assert [link.label for link in link_one(text, *entries)] == ["1", "2"]


def test_one_city_does_not_make_one_person():
    (link,) = link_one("武汉大学物理学院教授李悦发表了量子论文。", Entry("1", NAME, "武汉市财政局"))
    assert link.kind == "out" or link.review


def test_two_titles_of_one_bearer_stay_one_row():
    text = TEXTS["surgeon"] + "心脏病专家李悦教授提醒，术后应定期复查。"
    assert [link.label for link in link_one(text)] == ["01"]


def test_an_alias_leads_only_to_its_own_entry():
    entries = [*ENTRIES[:2], replace(ENTRIES[2], aliases=("李大山",))]
    links = link_one(
        [TEXTS[doc].replace(NAME, "李大山") for doc in ("keeper", "surgeon")], *entries
    )
    assert {link.name for link in links} == {NAME}
    assert {each.label for link in links for each in link.candidates} <= {"03", "Out", "Other"}
    assert "03" in {link.label for link in links}


def test_a_firms_short_name_leads_to_its_full_name():
    entry = Entry("1", "杭州云杉医疗科技股份有限公司", "医疗器械上市公司。")
    assert link_one("云杉医疗昨日发布公告，医疗器械业务净利润增长三成。", entry)[0].label == "1"


def test_other_documents_support_a_link_unless_each_is_judged_alone():
    bare = Document("李悦和搭档沈月华、顾一鸣在青澜湾码头接受了采访。", "bare")
    rich = [
        Document(f"导演李悦和搭档沈月华、顾一鸣在青澜湾码头{did}《南岸灯火》。", did)
        for did in ("拍摄", "重映", "谈起")
    ]

    def chance(documents, **options):
        link = next(each for each in link_one(documents, **options) if each.doc == "bare")
        return {each.label: each.probability for each in link.candidates}.get("02", 0)

    assert chance([bare, *rich]) > chance([bare]) + 0.1
    assert chance([bare, *rich], alone=True) == pytest.approx(chance([bare]), abs=1e-3)


def test_evidence_quotes_the_document_and_candidates_are_ranked():
    for link in Linker(KB).link(DOCUMENTS):
        assert all(TEXTS[link.doc][slice(*span)] == text for text, span, _ in link.evidence)
        chances = [each.probability for each in link.candidates]
        assert chances == sorted(chances, reverse=True)
        assert 0.95 < sum(chances) < 1.001
    weightiest = link_one(TEXTS["surgeon"])[0].evidence[0]
    assert weightiest.weight > 1
    assert "医院" in weightiest.text or "心" in weightiest.text


def test_a_cluster_is_described_by_its_documents():
    descriptions = {link.doc: link.description for link in Linker(KB).link(DOCUMENTS)}
    assert "云杉律师事务所律师" in descriptions["lawyer 1"]


def test_the_threshold_trades_kept_against_cleared():
    text = "李悦昨天出席了活动。"
    assert [link_one(text, threshold=bar)[0].kind for bar in (0, 1)] == ["entity", "out"]


def test_too_little_to_tell_is_marked_for_review():
    assert link_one("李悦昨天出席了活动。")[0].review
    with pytest.warns(MingshiWarning):
        links = link_one(DOCUMENTS, Entry("1", NAME))
    assert all(link.review for link in links if link.kind != "other")


def test_a_very_long_entry():
    long = replace(ENTRIES[0], text=ENTRIES[0].text + "曾多次参加学术会议并作报告。" * 4000)
    assert link_one(TEXTS["surgeon"], long, *ENTRIES[1:])[0].label == "01"


@pytest.mark.parametrize("names", [[NAME], []], ids=["one name", "every person"])
def test_clustering_without_a_knowledge_base(names):
    found = labels(link for link in Linker(names=names).link(DOCUMENTS[:-1]) if link.name == NAME)
    assert found["lawyer 1"] == found["lawyer 2"]
    assert len(set(found.values())) == len(found) - 1


def test_a_document_asked_about_an_absent_name_is_other():
    (link,) = Linker(KB).link(Document("今天天气晴朗。", about=NAME))
    assert (link.label, link.probability, link.mentions, link.review) == ("Other", 1, (), False)


def test_decisions_guide_and_divide_the_other_documents():
    linker = Linker(KB)
    profiles = linker.describe(DOCUMENTS)
    apart = [Decision("lawyer 1", "out", "a"), Decision("lawyer 2", "out", "b")]
    found = labels(linker.resolve(profiles, [*apart, Decision("farmer", "out", "a")]))
    assert found["farmer"] == found["lawyer 1"] != found["lawyer 2"]

    def chance(decisions):
        link = next(each for each in linker.resolve(profiles, decisions) if each.doc == "lawyer 2")
        return {each.label: each.probability for each in link.candidates}.get("02", 0)

    assert chance([Decision("lawyer 1", "entity", "02")]) > 0.7 > 0.1 > chance([])


def test_stored_clues_resolve_as_fresh_ones_do():
    linker = Linker(KB)
    both = Document(TEXTS["director"] + TEXTS["surgeon"] + "\ud800", "both")
    profiles = linker.describe([*DOCUMENTS, both])
    engine = linker.engine
    stored = [replace(each, clues=engine.decode(engine.encode(each.clues))) for each in profiles]
    assert linker.resolve(stored) == linker.resolve(profiles)


def test_a_name_larger_than_a_block_keeps_its_clusters_whole(monkeypatch):
    for module in (blocks, resolve):
        monkeypatch.setattr(module, "BLOCK", 8)
    documents = [
        Document(f"{day}日，{TEXTS[doc]}", f"{doc}/{day}")
        for doc in ("surgeon", "farmer", "lawyer 1")
        for day in range(1, 12)
    ]
    found = {(link.doc.split("/")[0], link.label) for link in Linker(KB).link(documents)}
    assert found == {("surgeon", "01"), ("farmer", "Out_01"), ("lawyer 1", "Out_02")}


def test_reprints_do_not_vouch_for_each_other():
    text = "李悦昨天在武汉出席了一场活动。"
    (once,) = link_one(text)
    repeated = link_one([Document(text, str(number)) for number in range(30)])
    assert repeated[0].probability == pytest.approx(once.probability, abs=0.05)


def test_a_place_inside_the_name_is_no_evidence():
    [profile] = Linker(names="顾长春").describe([Document("养蜂人顾长春今年收了两吨蜂蜜。")])
    assert Channel.CITY not in profile.clues.terms["key"] >> CHANNEL_SHIFT


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("甘肃", "甘肃省粮食喜获丰收", "out"),
        ("西湖", "西湖区新建了两所学校。", "out"),
        ("雪龙", "“雪龙”号今天抵达上海。", "out"),
        ("沈岚", "沈岚😀说今天很开心", "out"),
        ("陆启", "市中级法院一审认定，被告人陆启\n航受贿三百万元。", "other"),
    ],
    ids=["province", "district", "ship", "emoji", "wrapped"],
)
def test_what_stands_beside_a_name_does_not_mislead(name, text, kind):
    assert Linker(names=name).link(text)[0].kind == kind


def test_an_invisible_character_does_not_rename_a_person():
    links = Linker().link(["记者沈岚报道。", "记者沈\u200b岚报道。"])
    assert [link.name for link in links] == ["沈岚", "沈岚"]
