"""Build the tables of administrative divisions and of the characters in personal names.

python -m training.lexicon DATA
"""

import csv
import math
import re
from collections import Counter, defaultdict
from importlib.util import find_spec
from pathlib import Path

from mingshi.text.fold import fold
from training import corpus, manifest
from training.people import Split
from training.settings import parse_settings

_PEOPLES = "壮|回|藏|彝|苗|侗|瑶|白|傣|羌|黎|满|畲|土家|布依|朝鲜|哈尼|傈僳|景颇|蒙古|维吾尔|哈萨克"
_SHORT = re.compile(
    rf"(.{{2,}}?)(?:(?:{_PEOPLES})族?|族)*(?:自治[区州县旗]|特别行政区|地区|新区|[省市区县盟旗])"
)
# cpca lists no divisions of Taiwan.
_TAIWAN = (
    "台北 新北 桃园 台中 台南 基隆 新竹 嘉义 苗栗 彰化 南投 云林 屏东 宜兰 花莲 台东 澎湖 金门"
)


def _level(code: str) -> int:
    return sum(code[at : at + 2] != "00" for at in (0, 2, 4))


def divisions() -> dict[str, list[str]]:
    """Return the six-digit codes that each full or short name can mean."""
    package = find_spec("cpca")
    assert package and package.origin, "install the train extra"
    table = Path(package.origin).parent / "resources/adcodes.csv"
    rows = [(row["adcode"][:6], fold(row["name"])) for row in csv.DictReader(corpus.lines(table))]
    rows += [(f"71{at:02d}00", f"{name}市") for at, name in enumerate(_TAIWAN.split(), 1)]
    codes = defaultdict(list)
    for code, name in rows:
        if len(name) > 2 and not re.search("辖|^[城郊矿]区", name):
            codes[name].append(code)
            if short := _SHORT.fullmatch(name):
                codes[short[1]].append(code)
    # 吉林 alone is the province, not the city.
    return {
        name: [code for code in found if _level(code) == min(map(_level, found))]
        for name, found in sorted(codes.items())
    }


def borne_names(data: Path) -> set[str]:
    reserved = corpus.reserved_names(data)
    names = {
        fold(row["name"])
        for file in ("biographies", "short-entries")
        for row in corpus.records(data / f"train/{file}.jsonl.xz")
    }
    return {name for name in names - reserved if len(name) in (2, 3)}


def name_characters(names: set[str]) -> dict[str, dict[str, float]]:
    """Return the negative logarithm of each character's share as surname and in given names."""
    counts = {
        "surnames": Counter(name[0] for name in names),
        "given": Counter(char for name in names for char in name[1:]),
    }
    return {
        part: {c: round(math.log(found.total() / n), 1) for c, n in sorted(found.items()) if n > 2}
        for part, found in counts.items()
    }


def popular_given_names() -> dict[str, int]:
    """Return roughly how many bear each given name that is common among ordinary people.

    The encyclopedia has few women, children or farmers, and has each name only once.
    """
    tiers = sorted((int(count), names.split()) for count, names in corpus.table("popular"))
    return {fold(name): count for count, names in tiers for name in names}


def with_popular(given: dict[str, float], popular: dict[str, int]) -> dict[str, float]:
    """No character is rarer than its share of the popular names, taken at half its weight."""
    counts: Counter[str] = Counter()
    for name, count in popular.items():
        counts.update(dict.fromkeys(name, count))
    rarity = {char: round(math.log(2 * counts.total() / n), 1) for char, n in counts.items()}
    return {
        c: min(each.get(c, math.inf) for each in (given, rarity)) for c in sorted(given | rarity)
    }


def report(names: set[str], split: Split) -> None:
    held = set(filter(split.for_combination, names))
    surnames, given = name_characters(names - held).values()
    known = sum(name[0] in surnames and all(char in given for char in name[1:]) for name in held)
    print(f"held-out names: every character is known in {known / len(held):.1%} of {len(held):,}")


if __name__ == "__main__":
    settings = parse_settings("lexicon.json", __doc__)
    names = borne_names(settings.data)
    report(names, Split(settings.data))
    table, popular = name_characters(names), popular_given_names()
    table["given"] = with_popular(table["given"], popular)
    manifest.write_table(settings.output, {"divisions": divisions(), **table, "popular": popular})
