"""Fit whether a short form means its firm, from texts searched for firms whose short name is known.

A use is right if it is the stock's name. The forms' chances are out of fold, as a new firm's are.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import rjieba
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from mingshi.names.finding.firms import FirmSpotter, spelled_out
from mingshi.names.finding.form_index import FormIndex
from mingshi.names.finding.usage import is_everyday, market_words
from mingshi.text.fold import fold
from training import corpus
from training.firms import shortening
from training.firms.pairs import Pair, plain

_FIRMS_A_TRADE = 3
_NEWS_STEP = 12


class Example(NamedTuple):
    firm: str
    form: str
    features: list[str]
    is_right: bool


def trades(pairs: Sequence[Pair]) -> list[str]:
    """Return the words that several names have after the brand, and fewer have as the brand."""
    later = Counter(word for pair in pairs for word in set(rjieba.cut(pair.firm.body[2:])))
    first = Counter(pair.firm.body[:2] for pair in pairs)
    return sorted(
        word for word, count in later.items() if len(word) > 1 and count >= _FIRMS_A_TRADE
        if count > 2 * first[word]
    )  # fmt: skip


def examples(data: Path, pairs: Sequence[Pair], steps: int) -> Iterator[Example]:
    texts = list(_texts(data))
    for half in (True, False):
        listed = [p for p in pairs if p.is_listed and corpus.held_out(p.name, 50) == half]
        weights = shortening.fit([p for p in pairs if corpus.held_out(p.name, 50) != half], steps)
        spotter = FirmSpotter({pair.name: pair.firm for pair in listed}, {})
        spotter.index = FormIndex(spotter.firms, weights)
        ordered = list({pair.name: pair for pair in listed}.values())
        for text, is_financial in texts:
            yield from _examples_in(text, is_financial, spotter, ordered)
        # Ordinary news seldom speaks of small firms, but often has the words of their names.
        small = {
            p.name: p for p in pairs if not p.is_listed and corpus.held_out(p.name, 50) == half
        }
        spotter = FirmSpotter({name: pair.firm for name, pair in small.items()}, {})
        spotter.index, names = FormIndex(spotter.firms, weights), list(small)
        for text in (text for text, is_financial in texts if not is_financial):
            for use in spotter.read(text, market_words(text))[1]:
                if is_everyday(use.form) and not use.market:
                    yield Example(names[use.firm], use.form, spotter.features(text, use), False)


def fit(taught: Sequence[Example]) -> dict[str, float]:
    counter = CountVectorizer(analyzer=list, min_df=4)
    table = counter.fit_transform(example.features for example in taught)
    # A famous firm's name, or an everyday phrase, would otherwise be most of the lessons.
    uses = Counter((example.firm, example.form) for example in taught)
    shares = [uses[example.firm, example.form] ** -0.6 for example in taught]
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=500)
    model.fit(table, [example.is_right for example in taught], shares)
    weights = zip(counter.get_feature_names_out(), model.coef_[0].round(2).tolist(), strict=True)
    return {feature: weight for feature, weight in weights if abs(weight) > 0.02}


def figures(weights: Mapping[str, float], held: Sequence[Example]) -> str:
    chosen = [each for each in held if sum(weights.get(f, 0) for f in each.features) > 0]
    right = sum(each.is_right for each in chosen)
    recall = right / sum(each.is_right for each in held)
    return f"held-out firms' forms: precision {right / len(chosen):.1%}, recall {recall:.1%}"


def _texts(data: Path) -> Iterator[tuple[str, bool]]:
    def body(row: Mapping[str, str]) -> str:
        return fold(f"{row['title']}\n{row['text']}" if row.get("title") else row["text"])

    for file in ("finance.jsonl.xz", "companies/docs.jsonl"):
        yield from ((body(row), True) for row in corpus.records(data / "train" / file))
    yield from ((body(row), False) for row in islice(corpus.news(data), 0, None, _NEWS_STEP))


def _examples_in(
    text: str, is_financial: bool, spotter: FirmSpotter, pairs: Sequence[Pair]
) -> Iterator[Example]:
    for use in spotter.read(text, market_words(text))[1]:
        if use.share < 0.5:  # Which of several firms has the form is not this model's to say.
            continue
        pair = pairs[use.firm]
        is_right = plain(use.form) == pair.short
        if is_right:
            is_unknown = not is_financial and is_everyday(use.form) and not market_words(text)
        else:
            # Another name of a firm that the text does speak of, or one with a warning.
            is_unknown = pair.short in text or pair.name in text
            # No stock is called 芷澄公司, so the model learns nothing of that ending.
            is_unknown |= use.form.endswith("公司")
            is_unknown |= "st" in (use.form[:2], pair.short[:2]) and is_financial
        if not is_unknown and not spelled_out(text, use, pair.firm):
            yield Example(pair.name, use.form, spotter.features(text, use), is_right)
