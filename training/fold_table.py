"""Build the table that folds each traditional or variant character to one simplified form.

    python -m training.fold_table

OpenCC's own conversion depends on context (蕭乾 gives 萧乾, but 萧乾 gives 萧干), so two spellings
of a name can come out unequal. Converting single characters until nothing changes cannot.
"""

import unicodedata
from itertools import chain
from pathlib import Path

from opencc import OpenCC

TABLE = Path(__file__).parents[1] / "src/mingshi/weights/script.txt"
IDEOGRAPHS = (range(0x3400, 0xA000), range(0xF900, 0xFB00), range(0x20000, 0x2FA1E))
# Variants common in names, which OpenCC leaves apart.
NAME_VARIANTS = {"锺": "钟", "峯": "峰", "羣": "群", "妳": "你", "姸": "妍", "恆": "恒", "昇": "升"}


def build() -> dict[str, str]:
    standard, *regional = (OpenCC(name) for name in ("t2s", "tw2s", "hk2s"))

    def step(char: str) -> str:
        char = standard.convert(unicodedata.normalize("NFC", NAME_VARIANTS.get(char, char)))
        # Regional rules would also rewrite everyday simplified characters, such as 著.
        if not char.encode("gb2312", "ignore"):
            for converter in regional:
                char = converter.convert(char)
        return char

    table = {}
    for char in map(chr, chain(*IDEOGRAPHS)):
        path = [char]
        while (following := step(path[-1])) not in path:
            path.append(following)
        folded = min(path[path.index(following) :])
        if folded != char:
            table[char] = folded
    return table


if __name__ == "__main__":
    pairs = build()
    TABLE.write_text("".join(pairs) + "\n" + "".join(pairs.values()) + "\n", encoding="utf-8")
    print(f"{len(pairs)} characters fold")
