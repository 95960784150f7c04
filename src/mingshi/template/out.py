"""Section 6, Algorithm 2: cluster the Out documents in a single pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mingshi.template.model import ENTITY, KEY, REST, Model
from mingshi.template.similarity import Measure
from mingshi.template.variants import Matcher

_SUMMARY_WORDS = 5


@dataclass
class Cluster:
    model: Model = field(default_factory=dict)
    size: float = 0.0


@dataclass
class Clusters:
    """The models so far. Both sides are unlabelled texts, so both lengths are in the penalty."""

    measure: Measure
    matcher: Matcher
    penalty: float
    threshold: float
    by_key: dict[str, Cluster] = field(default_factory=dict)

    def place(self, document: Model) -> str:
        """Merge a document into the best model, or else found a new one. Return its key."""
        matches, size = self.matcher.matches(document), self.measure.size(document)
        # NUL keeps a new key apart from those that people choose.
        best, highest = f"\0{len(self.by_key)}", self.threshold
        for key, cluster in self.by_key.items():
            both = size * cluster.size
            comparison = self.measure.compare(matches, cluster.model, both, self.penalty * both)
            if comparison.similarity > highest:
                best, highest = key, comparison.similarity
        self.merge(best, document)
        return best

    def merge(self, key: str, document: Model) -> None:
        """Add a document's words to a model, each at the highest level that it has had."""
        cluster = self.by_key.setdefault(key, Cluster())
        for word, term in document.items():
            if term.level == REST:
                continue
            if term.priority <= ENTITY:  # An unlabelled text's keywords are its entities.
                term = term._replace(level=KEY)
            if word not in cluster.model or term.level < cluster.model[word].level:
                cluster.model[word] = term
        cluster.size = self.measure.size(cluster.model)


def summary(documents: Sequence[Model]) -> str:
    """Describe a cluster by the longer words that stand nearest its name in most documents."""
    nearness: dict[str, float] = {}
    for document in documents:
        for word, term in document.items():
            if term.level != REST and len(word) > 1:
                nearness[word] = nearness.get(word, 0.0) + len(word) / (10 + term.distance)
    chosen: list[str] = []
    for word in sorted(nearness, key=lambda word: -nearness[word]):
        if len(chosen) < _SUMMARY_WORDS and not any(word in longer for longer in chosen):
            chosen.append(word)
    return "、".join(chosen)
