"""Invented training material, in the layout of the real one and a thousandth of its size."""

import json
import lzma
import random
from itertools import islice
from typing import NamedTuple

from training import corpus

SURNAMES, GIVEN = "林沈何罗许唐", "知远禾月清岚舟雁泽桐砚霁"
CITIES = ("杭州", "南京", "成都", "武汉", "长沙", "青岛")
# A unit, a title, and what its holder does.
TRADES = (
    ("儿童医院", "主任医师", "接诊哮喘患儿，提醒家长注意保暖"),
    ("水利局", "局长", "检查水库堤防，部署防汛工作"),
    ("理工大学", "教授", "发表材料论文，指导学生实验"),
    ("话剧团", "导演", "排练新戏，邀请观众走进剧场"),
    ("商业银行", "行长", "走访企业，介绍贷款利率"),
    ("足球俱乐部", "主教练", "带队训练，备战联赛"),
)
BUSINESSES = ("科技", "药业", "电子", "能源", "食品")
# Model-written labels point into no text, so their first lines serve as they are.
WRITTEN = {"encyclopedia": 12, "names": 999, "employers": 60, "glossary": 9999}
WRITTEN |= {"briefs": 2, "notices": 12, "screenings": 12}


class Person(NamedTuple):
    name: str
    city: str
    unit: str
    title: str
    deed: str

    @property
    def post(self):
        return self.city + self.unit + self.title

    @property
    def biography(self):
        return f"{self.name}，{self.city}人。现任{self.post}。曾{self.deed}。"

    def article(self, day):
        return f"{self.post}{self.name}{day}日在{self.city}{self.deed}。高温天气还将持续。"

    def spans(self):
        name = len(self.post)
        return [[0, len(self.city + self.unit), "ORG"], [name, name + len(self.name), "PER"]]

    def parts(self, start=0):
        title, end = start + len(self.city + self.unit), start + len(self.post)
        return f"{start}-{title}U {title}-{end}T"


def write(path, rows):
    """A row is a line, a tuple of cells or a JSON record."""
    lines = (
        json.dumps(row, ensure_ascii=False)
        if isinstance(row, dict)
        else "\t".join(map(str, row if isinstance(row, tuple) else [row]))
        for row in rows
    )
    content = "".join(f"{line}\n" for line in lines).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(content, preset=0) if path.suffix == ".xz" else content)


def make(data, labels):
    rng = random.Random(0)
    names = rng.sample([a + b + c for a in SURNAMES for b in GIVEN for c in GIVEN if b != c], 300)
    people = [Person(name, rng.choice(CITIES), *rng.choice(TRADES)) for name in names]
    news = {f"{at}-{day}": p.article(day) for at, p in enumerate(people) for day in (1, 2, 3)}
    news |= _identities(labels, people[:60])
    write(data / "train/news/all.jsonl.xz", ({"id": i, "text": text} for i, text in news.items()))
    write(data / "reserved-names.txt", [names[-1]])
    _entries(data, people)
    _watchlist(data / "train/watchlist", people[60:90])
    _firms(data, [a + b for a in GIVEN[:8] for b in "峰川泰恒润朗"])
    _tagged(data, people)
    _labels(labels, people)


def _entries(data, people):
    write(
        data / "train/biographies.jsonl.xz", ({"name": p.name, "text": p.biography} for p in people)
    )
    short = [{"name": p.name, "text": p.post} for p in people]
    short += [{"name": p.name[:2], "text": p.post} for p in people]
    short += [{"name": word, "text": "画家"} for word in ("林海", "罗盘", "许可")]
    write(data / "train/short-entries.jsonl.xz", short)
    for kind in ("historical", "japanese"):
        listed = (name for p in people[:20] for name in (p.name, p.name[:2], p.name + "子"))
        write(data / f"train/names-{kind}.txt.xz", listed)
    write(data / "train/cilin.txt.xz", ["Aa01A01= 医师 医生"])
    write(
        data / "train/titles-zh-en.jsonl.xz",
        [{"chinese": "杭州大学", "english": "Hangzhou University"}],
    )


def _identities(labels, people):
    """Give each name of two characters to three people and to a word. Return their articles."""
    news, rows = {}, []
    for at, person in enumerate(people):
        name = SURNAMES[at // 3 % 6] + GIVEN[at // 18]
        bearer = person._replace(name=name)
        texts = {f"same-{at}-{day}": bearer.article(day) for day in (4, 5, 6)}
        news |= texts
        entries = {"short": bearer.post, "long": bearer.biography * (at % 3 > 0)}
        rows.append({"name": name, "type": "P", "docs": [*texts], **entries})
        if at % 3 == 0:
            news[f"word-{at}"] = f"雨后的{name}格外好看，山间一片青翠。"
            rows.append({"name": name, "type": "Other", "docs": [f"word-{at}"]})
    write(labels / "identities/a.jsonl", rows)
    return news


def _task(folder, entries, labelled):
    write(folder / "kb.jsonl", ({"id": n, "name": n, "text": text} for n, text in entries.items()))
    write(folder / "docs.jsonl", ({"id": f"d{at}", "text": r[0]} for at, r in enumerate(labelled)))
    gold = ((f"d{at}", name, label) for at, (_, name, label) in enumerate(labelled))
    write(folder / "gold.tsv", [("doc", "name", "label"), *gold])


def _watchlist(folder, people):
    labelled = [(p.article(day), p.name, p.name) for p in people for day in (7, 8)]
    labelled += [(f"货车司机{p.name}在路口等人。", p.name, "Out_01") for p in people]
    _task(folder, {p.name: p.biography for p in people}, labelled)


def _firms(data, brands):
    firms = {
        brand + BUSINESSES[at % 5]: f"{CITIES[at % 6]}{brand}{BUSINESSES[at % 5]}股份有限公司"
        for at, brand in enumerate(brands)
    }
    labelled = [(f"{short}发布公告，净利润增长，股价涨停。", short, short) for short in firms]
    labelled += [(f"老街上挂着{short}几个字，游人驻足。", short, "No") for short in firms]
    _task(data / "train/companies", firms, labelled)
    table = [("registered", "short"), *((full, short) for short, full in firms.items())]
    write(data / "train/firm-short-names.tsv", table)
    private = [
        {"registered": f"苏州{brand[::-1]}电子有限公司", "brand": brand[::-1], "text": "一家企业。"}
        for brand in brands
    ]
    write(data / "train/private-firms.jsonl.xz", private)
    texts = [text for text, _, label in labelled if label != "No"]
    texts += [f"{brand}股份的门店昨天开张。" for brand in brands]
    write(
        data / "train/finance.jsonl.xz", ({"id": f"f{at}", "text": t} for at, t in enumerate(texts))
    )


def _tagged(data, people):
    sentences = [{"text": p.article(9), "spans": p.spans()} for p in people]
    for name in ("msra", "wiki-simplified", "wiki-traditional", "cluener", "resume", "weibo"):
        write(data / f"train/ner/{name}.jsonl.xz", sentences[:40])
    write(data / "bench/ner/msra.jsonl", sentences[-2:])
    paragraphs = (
        f"19980101-01-{at:03}-001/m  记者/n  {p.name[0]}/nr  {p.name[1:]}/nr  在/p  {p.city}/ns"
        "  报道/v  高温/n  天气/n"
        for at, p in enumerate(people[:40])
    )
    write(data / "train/ner/peoples-daily-199801.txt.xz", paragraphs)


def _labels(labels, people):
    for kind, count in WRITTEN.items():
        for path in (corpus.LABELS / kind).iterdir():
            write(labels / kind / path.name, islice(corpus.lines(path), count))
    numbered = list(enumerate(people))
    start = len("某某某，杭州人。现任")
    tables = {
        "spans": [(f"{at}-1", *p.spans()[1][:2], "P") for at, p in numbered],
        "persons": [(at, len(p.biography), "0-3") for at, p in numbered[:20]],
        "matches": [(at, f"{at}-{day}", "same") for at, _ in numbered[90:180] for day in (1, 2, 3)],
        "sentences": [(at, "PLON"[at % 4], f"某某{p.deed}。") for at, p in numbered[100:200]],
        "careers": [
            ("biographies", at, start - 2, start + len(p.post), p.parts(start))
            for at, p in numbered[200:230]
        ],
    }
    for kind, rows in tables.items():
        write(labels / kind / "a.tsv", rows)
    entries = ({"name": p.name, "type": "P", "short": p.post, "long": p.biography} for p in people)
    write(labels / "entries/a.jsonl", islice(entries, 180, 240))
    rows = [
        {"name": p.name, "sex": "女", "employer": p.city + p.unit, "title": p.title}
        | {"english": "Director, Hangzhou Theatre"}
        | {"mentions": [[f"{at}-{day}", len(p.post), "shown", p.parts()] for day in (1, 2)]}
        for at, p in numbered[220:290]
    ]
    write(labels / "posts/a.jsonl", rows[:45])
    write(labels / "rows/a.jsonl", rows[45:])
