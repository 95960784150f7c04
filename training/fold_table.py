"""Build the table that folds each traditional or variant character to one simplified form.

    python -m training.fold_table

OpenCC's own conversion depends on context (蕭乾 gives 萧乾, but 萧乾 gives 萧干), so two spellings
of a name can come out unequal. Converting single characters until nothing changes cannot.
"""

import unicodedata
from itertools import chain

from opencc import OpenCC

from training import manifest
from training.settings import parser_for, settings_of

IDEOGRAPHS = (range(0x3400, 0xA000), range(0xF900, 0xFB00), range(0x20000, 0x2FA1E))
KANGXI_RADICALS = range(0x2F00, 0x2FD6)
# Unicode's Equivalent_Unified_Ideograph for the CJK Radicals Supplement, which NFKC leaves alone.
RADICAL_PAIRS = """
⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄
⺗心 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺫目 ⺬示
⺭礻 ⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳㓁 ⺴冗 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见
⻆角 ⻈讠 ⻉贝 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏邑 ⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞
⻝食 ⻟飠 ⻠饣 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀
⻳龟
"""
# Variants common in names, which OpenCC leaves apart.
NAME_VARIANTS = {"锺": "钟", "峯": "峰", "羣": "群", "妳": "你", "姸": "妍", "恆": "恒", "昇": "升"}
NAME_VARIANTS |= {"𠮷": "吉", "髙": "高", "﨑": "崎"}


def stand_ins() -> dict[str, str]:
    """Return the characters that PDFs and old input methods write in place of ordinary ones."""
    table = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in KANGXI_RADICALS}
    table |= {pair[0]: pair[1] for pair in RADICAL_PAIRS.split()}
    # Windows gave GBK's last 80 characters, such as 䶮, private-use codes in the same order.
    last_row = (bytes([0xFE, trail]) for trail in range(0x50, 0xA1) if trail != 0x7F)
    table |= {chr(code): each.decode("gb18030") for code, each in enumerate(last_row, 0xE815)}
    return table


def build() -> dict[str, str]:
    standard, *regional = (OpenCC(name) for name in ("t2s", "tw2s", "hk2s"))

    ordinary = stand_ins() | NAME_VARIANTS

    def step(char: str) -> str:
        char = standard.convert(unicodedata.normalize("NFC", ordinary.get(char, char)))
        # Regional rules would also rewrite everyday simplified characters, such as 著.
        if not char.encode("gb2312", "ignore"):
            for converter in regional:
                char = converter.convert(char)
        return char

    table = {}
    for char in chain(map(chr, chain(*IDEOGRAPHS)), stand_ins()):
        path = [char]
        while (following := step(path[-1])) not in path:
            path.append(following)
        folded = min(path[path.index(following) :])
        if folded != char:
            table[char] = folded
    return table


if __name__ == "__main__":
    output = settings_of(parser_for(__doc__, data=False).parse_args(), "script.txt").output
    pairs = build()
    output.write_text("".join(pairs) + "\n" + "".join(pairs.values()) + "\n", encoding="utf-8")
    manifest.record(output, split=manifest.NO_SPLIT, arguments="")
    print(f"{len(pairs)} characters fold")
