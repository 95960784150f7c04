"""Mine the two-character names of universities and banks: 北大, 清华, 工行."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from mingshi.names.institutions import without_nation
from mingshi.names.registered import opening_place
from mingshi.text.fold import fold
from training import corpus

_FULL = re.compile(r"\w{2,8}(?:大学|银行)")
# Of the articles that have the short form, so many, and this share, have the full name too.
_LEAST_ARTICLES, _LEAST_SHARE = 3, 0.08


def mine(data: Path) -> dict[str, dict[str, float]]:
    """Return each name's forms, with the bearers that its share of their uses implies."""
    names = (
        word for word, _, part in corpus.dictionary() if part == "nt" and _FULL.fullmatch(word)
    )
    forms = {name: _forms(name) for name in map(without_nation, names)}
    strings = sorted({*forms, *(form for each in forms.values() for form in each)})
    automaton = AhoCorasick(strings)
    alone: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for row in corpus.news(data):
        text = fold(f"{row.get('title', '')}\n{row['text']}")
        found = automaton.find_matches_as_strings(text, overlapping=True)
        full = {name for name in found if name in forms}
        counts = Counter(found)
        # 清华 is also found within 清华大学.
        short = {
            form
            for form in counts.keys() - full
            if counts[form] > sum(counts[name] for name in full if form in name)
        }
        alone.update(short)
        for name in full:
            for form in forms[name] & short:
                together[form][name] += 1
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for form, names in sorted(together.items()):
        for name, count in names.items():
            if count >= _LEAST_ARTICLES and count >= _LEAST_SHARE * alone[form]:
                table[name][form] = round(1.5 * names.total() / count, 1)
    return dict(sorted(table.items()))


def _forms(name: str) -> set[str]:
    forms = {name[0] + ("大" if name.endswith("学") else "行")}
    if len(name) == 4 and not opening_place(name)[0]:
        forms.add(name[:2])
    return forms
