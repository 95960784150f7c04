"""Turn the trained encoder into the shipped network and tables."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mingshi.default.encoder import DIMENSIONS, INPUTS
from mingshi.default.views import DILATIONS
from training.encoder.networks import Encoder, Meaning
from training.encoder.pairs import Batch, View, batch_of
from training.graph import Graph


def _merged(meanings: list[Meaning]) -> Tensor:
    """Put each word's vectors side by side, and keep the principal directions."""
    tables = (each.features @ each.project + each.own for each in meanings)
    wide = torch.hstack([table / table.norm(dim=1).mean() for table in tables])
    return wide @ torch.linalg.eigh(wide.T @ wide).eigenvectors[:, -DIMENSIONS:]


@torch.no_grad()
def export(
    encoders: list[Encoder], vocabulary: np.ndarray, sample: list[View], output: Path
) -> None:
    """The first encoder gives the network, and all give the word vectors."""
    encoder = encoders[0].cpu()
    context = encoder.context
    graph, batch = Graph(), Batch(*(column.cpu() for column in batch_of(sample)))
    states = context.embed(batch)
    x = graph.embed(dict(zip(INPUTS, context.tables(), strict=True)), states)
    for depth, layer in enumerate(context.layers):
        change = context.change(depth, states, batch)
        y = graph.convolution(x, layer.weight, layer.bias, DILATIONS[depth], change)
        states = states + change
        x = graph.sum(x, y, states)
    scores = graph.integer_linear(graph.rows(x), context.output.weight, context.output.bias)
    graph.save(output, dict.fromkeys(INPUTS, 3), {"scores": scores})

    vectors = _merged([each.meaning.cpu() for each in encoders])
    scales = vectors.abs().amax(1).clamp(min=1e-6) / 127
    np.savez(
        output.with_suffix(".npz"),
        vocabulary=vocabulary,
        vectors=(vectors / scales[:, None]).round().to(torch.int8).numpy(),
        scales=scales.numpy(),
        priors=encoder.phrases.priors.detach().numpy(),
    )
