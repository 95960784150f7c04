"""Choose the comparisons that explain each row, and trace them to words."""

from collections.abc import Sequence

import numpy as np

from mingshi.default.clues import Clues
from mingshi.default.evidence import Weighted, shares_by_kind, trace
from mingshi.default.joint import OTHER, OUT, Joint
from mingshi.default.perceptron import logit

# Other documents are named as a reason when they add this much to a link that needed them.
_TELLING_SUPPORT, _NEEDS_SUPPORT_BELOW = 1.0, 1.5


def reasons(
    joint: Joint,
    documents: Sequence[Clues],
    entries: Sequence[Clues],
    outcomes: Sequence[int],
    clusters: Sequence[Sequence[int]],
) -> list[list[Weighted]]:
    """Explain a link by its entry, a cluster by its members, and a lone Out by the best entry."""
    found: list[list[Weighted]] = [[] for _ in outcomes]
    fellows = {at: group for group in clusters for at in group if len(group) > 1}
    with_entries: list[tuple[int, int]] = []
    with_documents: list[tuple[int, int, float | None]] = []
    for at, outcome in enumerate(outcomes):
        if outcome == OTHER:
            if setting := documents[at].setting:
                found[at].append((*setting, -float(logit(joint.is_name[at]))))
        elif at in fellows:
            with_documents.append((at, _closest(joint, at, fellows[at]), None))
        elif outcome == OUT and entries:
            with_entries.append((at, int(joint.link[at].argmax())))
        elif outcome != OUT:
            with_entries.append((at, outcome))
            own = joint.own_link[at, outcome]
            gain = float(joint.link[at, outcome] - own)
            if gain > _TELLING_SUPPORT and own < _NEEDS_SUPPORT_BELOW and not joint.alone:
                linked = [other for other, to in enumerate(outcomes) if to == outcome]
                if len(linked) > 1:
                    with_documents.append((at, _closest(joint, at, linked), gain))

    if with_entries:
        rows, partners = zip(*with_entries, strict=True)
        shares = shares_by_kind(joint.model.stages["link"], joint.features("link"), rows, partners)
        for (at, entry), row in zip(with_entries, shares, strict=True):
            found[at] += trace(documents[at], entries[entry], -row if outcomes[at] == OUT else row)
    if with_documents:
        rows, partners, _ = zip(*with_documents, strict=True)
        shares = shares_by_kind(joint.model.stages["pair"], joint.features("pair"), rows, partners)
        for (at, other, total), row in zip(with_documents, shares, strict=True):
            scale = 1 if total is None else total / (np.abs(row).sum() + 1e-6)
            found[at] += trace(documents[at], documents[other], row * scale)
    return found


def _closest(joint: Joint, at: int, group: Sequence[int]) -> int:
    others = [other for other in group if other != at]
    return others[int(joint.pair[at, others].argmax())]
