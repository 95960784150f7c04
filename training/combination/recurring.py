"""People whom the news names again and again. Articles with one rare name are about one person."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mingshi.facts.credits import is_credit
from mingshi.names.recurrence import recurring_bearers
from mingshi.recognize.finder import Finder
from mingshi.recognize.tagger import tag
from mingshi.text.fold import name_key
from training import corpus, people
from training.combination.cases import Bearer, is_a_name, sighted

_TAGGED_ONE_IN, _OPENING = 4, 1200
_MOST_BEARERS, _FEWEST_DOCUMENTS, _MOST_DOCUMENTS = 300, 3, 9


def recurring(data: Path) -> Iterator[Bearer]:
    split, rng = people.Split(data), random.Random(0)
    articles = list(corpus.news(data))
    tagged = {
        name_key(entity.text)
        for article in articles[::_TAGGED_ONE_IN]
        for entity in tag(article["text"][:_OPENING])
        if entity.type == "PER"
    }
    finder = Finder(
        {
            key: key
            for key in tagged
            if len(key) == 3
            and recurring_bearers(key) < _MOST_BEARERS
            and split.for_combination(key)
        }
    )
    found = defaultdict(list)
    for article in articles:
        for key in dict(finder.find(article["text"])):
            found[key].append((article["text"], article.get("date") or ""))
    for key, texts in found.items():
        if len(texts) >= _FEWEST_DOCUMENTS:
            chosen = rng.sample(texts, min(len(texts), _MOST_DOCUMENTS))
            documents = list(filter(is_a_name, (sighted(key, *text) for text in chosen)))
            # Reporters recur more than anyone, and are seldom asked about.
            credits = sum(any(map(is_credit, each.record.posts)) for each in documents)
            if len(documents) > 1 and (not credits or rng.random() < 0.15):
                yield Bearer(documents, fold=people.fold_of(key))
