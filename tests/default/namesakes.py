"""Invented namesakes, and documents about them."""

from mingshi import Document, Entry, KnowledgeBase

NAME = "李悦"
ENTRIES = [
    Entry("01", NAME, "女，心脏外科医生，武汉市第一医院心外科主任，擅长心脏搭桥手术。"),
    Entry("02", NAME, "男，电影导演、编剧，代表作有《南岸灯火》。"),
    Entry("03", NAME, "中国足球运动员，司职门将，效力于青岛海鸥足球俱乐部。"),
]
KB = KnowledgeBase(ENTRIES)
TEXTS = {
    "surgeon": "武汉市第一医院心外科主任李悦为一名七旬患者完成了心脏搭桥手术。",
    "director": "导演李悦携新片亮相电影节，他的前作《南岸灯火》曾获最佳影片。",
    "keeper": "青岛海鸥队门将李悦扑出点球，球队在主场守住了平局。",
    "lawyer 1": "云杉律师事务所律师李悦认为，房东应当退还押金，租客可以向法院起诉。",
    "lawyer 2": "代理这起租赁纠纷的云杉律师事务所律师李悦说，法院已经立案。",
    "farmer": "甘肃省静宁县果农李悦家的苹果今年又获丰收，他正忙着在果园里采摘。",
    "piece": "村委会主任李悦明带领村民修通了水渠。",
}
DOCUMENTS = [Document(text, doc) for doc, text in TEXTS.items()]
LABELS = {
    "surgeon": "01",
    "director": "02",
    "keeper": "03",
    "lawyer 1": "Out_02",
    "lawyer 2": "Out_02",
    "farmer": "Out_01",
    "piece": "Other",
}


def labels(links):
    return {link.doc: link.label for link in links if not link.bearer}
