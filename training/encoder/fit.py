"""Train each network to find a view's partner among a batch of other bearers' views."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from training.encoder.networks import Meaning, Phrases
from training.encoder.pairs import KINDS, Batch, Pairs
from training.optimise import adam, for_minutes, optimise

_MEANING_BATCH, _PHRASE_BATCH, _FIRM_BATCH = 384, 192, 48
_SHARPNESS, _FIRM_BOUNDARY = 16, 0.3


def _contrastive(scores: Tensor) -> Tensor:
    truth = torch.arange(len(scores))
    return (cross_entropy(scores, truth) + cross_entropy(scores.T, truth)) / 2


def _by_meaning(meaning: Meaning, left: Batch, right: Batch) -> Tensor:
    return _SHARPNESS * meaning(left) @ meaning(right).T


def _by_phrases(phrases: Phrases, left: Batch, right: Batch) -> Tensor:
    return 4 * phrases.overlap(left, right).log1p()


def _firm_logits(meaning: Meaning, uses: Batch, entries: Batch) -> Tensor:
    return _SHARPNESS * ((meaning(uses) * meaning(entries)).sum(1) - _FIRM_BOUNDARY)


def _optimiser(network: nn.Module) -> torch.optim.Optimizer:
    """Words' own weights decay fast, or the network would learn the bearers by heart."""
    own = [p for name, p in network.named_parameters() if name.endswith("own")]
    shared = [p for name, p in network.named_parameters() if not name.endswith("own")]
    return adam({"params": own, "lr": 4e-3, "weight_decay": 3.0}, {"params": shared, "lr": 8e-3})


def fit_meaning(meaning: Meaning, pairs: Pairs, minutes: float) -> None:
    def losses() -> Iterator[Tensor]:
        while True:
            *firms, truth = pairs.draw_firms(_FIRM_BATCH)
            firm_loss = binary_cross_entropy_with_logits(_firm_logits(meaning, *firms), truth)
            yield _contrastive(_by_meaning(meaning, *pairs.draw(_MEANING_BATCH))) + 0.3 * firm_loss

    optimise(meaning, [_optimiser(meaning)], losses(), for_minutes(minutes))


def fit_phrases(phrases: Phrases, pairs: Pairs, minutes: float) -> None:
    def losses() -> Iterator[Tensor]:
        while True:
            yield _contrastive(_by_phrases(phrases, *pairs.draw(_PHRASE_BATCH)))

    optimise(phrases, [_optimiser(phrases)], losses(), for_minutes(minutes))


@torch.no_grad()
def report(meaning: Meaning, phrases: Phrases, pairs: Pairs) -> None:
    """Print how often a held-out view finds its partner among 255 others."""
    for kind in KINDS:
        found = torch.zeros(3)
        for _ in range(8):
            drawn = pairs.draw(256, kind)
            scores = [_by_meaning(meaning, *drawn), _by_phrases(phrases, *drawn)]
            scores = torch.stack([*scores, sum(scores)])
            found += (scores.argmax(2) == torch.arange(scores.shape[1])).float().mean(1) / 8
        print("{}: meaning {:.1%}, phrases {:.1%}, both {:.1%}".format(kind, *found), flush=True)
    *firms, truth = pairs.draw_firms(len(pairs.firms))
    print(f"firms: {((_firm_logits(meaning, *firms) > 0) == truth).float().mean():.1%}")
