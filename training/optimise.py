"""The optimisation loop that the networks are trained in."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn


def adam(*groups: dict[str, Any]) -> torch.optim.Optimizer:
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def optimise(
    model: nn.Module,
    optimisers: list[torch.optim.Optimizer],
    losses: Iterator[Tensor],
    steps: int,
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Minimise `losses` for so many steps, with warm-up and linear decay."""
    groups = [group for optimiser in optimisers for group in optimiser.param_groups]
    rates = [group["lr"] for group in groups]
    model.train()
    reported, total, count = 0, 0.0, 0
    for step in range(steps):
        done = step / steps
        scale = min(1, (done + 0.001) / 0.04) * min(1, (1.01 - done) / 0.7)
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate * scale
        loss = next(losses)
        loss.backward()
        nn.utils.clip_grad_norm_([p for p in model.parameters() if _is_dense(p)], 1.0)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        total, count = total + loss.detach(), count + 1
        if int(done * 5) > reported:
            print(f"{done:4.0%} step {step + 1} loss {float(total) / count:.4f}", flush=True)
            reported, total, count = int(done * 5), 0.0, 0
            checkpoint()
    model.eval()
    checkpoint()


def _is_dense(parameter: Tensor) -> bool:
    return parameter.grad is not None and not parameter.grad.is_sparse
