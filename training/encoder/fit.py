"""Train the encoder to find a view's partner among a batch of other bearers' views."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from training.bert import DEVICE
from training.encoder.networks import Encoder, Phrases
from training.encoder.pairs import KINDS, Pairs, View
from training.optimise import adam, optimise

Encode = Callable[[list[View]], Tensor]

_MEANING_BATCH, _PHRASE_BATCH, _IMITATION_BATCH = 384, 192, 768
_SHARPNESS, _FIRM_BOUNDARY = 16, 0.3
_IMITATION_WEIGHT = 5


def _contrastive(scores: Tensor) -> Tensor:
    truth = torch.arange(len(scores), device=DEVICE)
    return (cross_entropy(scores, truth) + cross_entropy(scores.T, truth)) / 2


def _by_meaning(encode: Encode, left: list[View], right: list[View]) -> Tensor:
    return _SHARPNESS * encode(left) @ encode(right).T


def _by_phrases(phrases: Phrases, left: list[View], right: list[View]) -> Tensor:
    return 4 * phrases.overlap(left, right).log1p()


def _firm_logits(encode: Encode, uses: list[View], entries: list[View]) -> Tensor:
    return _SHARPNESS * ((encode(uses) * encode(entries)).sum(1) - _FIRM_BOUNDARY)


def pair_loss(encode: Encode, pairs: Pairs, size: int) -> Tensor:
    *firms, truth = pairs.draw_firms(size // 8)
    firm_loss = binary_cross_entropy_with_logits(_firm_logits(encode, *firms), truth)
    return _contrastive(_by_meaning(encode, *pairs.draw(size))) + 0.3 * firm_loss


def _optimiser(network: nn.Module) -> torch.optim.Optimizer:
    """Words' own weights decay fast, or the network would learn the bearers by heart."""
    own = [p for name, p in network.named_parameters() if name.endswith("own")]
    shared = [p for name, p in network.named_parameters() if not name.endswith("own")]
    return adam({"params": own, "lr": 4e-3, "weight_decay": 3.0}, {"params": shared, "lr": 5e-3})


def fit(encoder: Encoder, pairs: Pairs, steps: int, taught: Tensor | None) -> None:
    """`taught` has the teacher's vector for each of `pairs.views`."""
    meaning, phrases = encoder.meaning, encoder.phrases

    def losses() -> Iterator[Tensor]:
        while True:
            loss = pair_loss(meaning, pairs, _MEANING_BATCH)
            loss += _contrastive(_by_phrases(phrases, *pairs.draw(_PHRASE_BATCH)))
            if taught is not None:
                rows = torch.randint(len(taught), (_IMITATION_BATCH,)).tolist()
                agreement = (meaning([pairs.views[at] for at in rows]) * taught[rows]).sum(1)
                loss += _IMITATION_WEIGHT * (1 - agreement.mean())
            yield loss

    optimise(encoder, [_optimiser(encoder)], losses(), steps)


@torch.no_grad()
def report(encode: Encode, phrases: Phrases, pairs: Pairs) -> None:
    """Print how often a held-out view finds its partner among up to 255 others."""
    for kind in KINDS:
        found = torch.zeros(3)
        for _ in range(8):
            drawn = pairs.draw(256, kind)
            scores = [_by_meaning(encode, *drawn), _by_phrases(phrases, *drawn)]
            scores = torch.stack([*scores, sum(scores)]).cpu()
            found += (scores.argmax(2) == torch.arange(scores.shape[1])).float().mean(1) / 8
        print(
            "held-out {}: meaning {:.1%}, phrases {:.1%}, both {:.1%}".format(kind, *found),
            flush=True,
        )
    *firms, truth = pairs.draw_firms(len(pairs.firms))
    print(f"held-out firms: {((_firm_logits(encode, *firms) > 0) == truth).float().mean():.1%}")
