"""Choose the comparisons that explain each row, and trace them to words."""

from collections.abc import Sequence

from mingshi.default.features.kind import Weighted
from mingshi.default.linking.collective import OTHER, OUT, Collective
from mingshi.default.linking.evidence import traced
from mingshi.networks.mlp import logit

# Other documents are named as a reason when they add this much to a link that needed them.
_TELLING_SUPPORT, _NEEDS_SUPPORT_BELOW = 1.0, 1.5


def reasons(
    collective: Collective, outcomes: Sequence[int], clusters: Sequence[Sequence[int]]
) -> list[list[Weighted]]:
    """Explain a link by its entry, a cluster by its members, and a lone Out by the best entry."""
    found: list[list[Weighted]] = [[] for _ in outcomes]
    fellows = {at: group for group in clusters for at in group if len(group) > 1}
    with_entries: list[tuple[int, int]] = []
    with_documents: dict[tuple[int, int], float | None] = {}
    for at, outcome in enumerate(outcomes):
        if outcome == OTHER:
            if setting := collective.documents.clues[at].setting:
                found[at].append((*setting, -float(logit(collective.is_name[at]))))
        elif at in fellows:
            with_documents[at, _closest(collective, at, fellows[at])] = None
        elif outcome == OUT and len(collective.entries):
            with_entries.append((at, int(collective.link[at].argmax())))
        elif outcome != OUT:
            with_entries.append((at, outcome))
            own = collective.own_link[at, outcome]
            gain = float(collective.link[at, outcome] - own)
            if gain > _TELLING_SUPPORT and own < _NEEDS_SUPPORT_BELOW and not collective.alone:
                linked = [other for other, to in enumerate(outcomes) if to == outcome]
                if len(linked) > 1:
                    with_documents[at, _closest(collective, at, linked)] = gain

    stages, comparison = collective.model.stages, collective.comparison
    if with_entries:
        words = traced(
            stages["link"], comparison.entry_pairs, comparison.with_entries, with_entries
        )
        for (at, _), weighted in zip(with_entries, words, strict=True):
            found[at] += _scaled(weighted, -1 if outcomes[at] == OUT else 1)
    if with_documents:
        cells = list(with_documents)
        words = traced(stages["pair"], comparison.document_pairs, comparison.with_documents, cells)
        for ((at, _), total), weighted in zip(with_documents.items(), words, strict=True):
            whole = sum(abs(weight) for _, _, weight in weighted) + 1e-6
            found[at] += _scaled(weighted, 1 if total is None else total / whole)
    return found


def _scaled(weighted: list[Weighted], scale: float) -> list[Weighted]:
    return [(start, text, weight * scale) for start, text, weight in weighted]


def _closest(collective: Collective, at: int, group: Sequence[int]) -> int:
    others = [other for other in group if other != at]
    return others[int(collective.pair[at, others].argmax())]
