"""Turn the trained encoder into the shipped network and tables."""

from pathlib import Path

import numpy as np
import torch

from mingshi.default.encoder import INPUTS
from mingshi.default.views import DILATIONS
from training.encoder.networks import Encoder
from training.encoder.pairs import Batch, View, batch_of
from training.graph import Graph


@torch.no_grad()
def export(encoder: Encoder, vocabulary: np.ndarray, sample: list[View], output: Path) -> None:
    context, meaning = encoder.cpu().context, encoder.meaning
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

    vectors = meaning.features @ meaning.project + meaning.own
    scales = vectors.abs().amax(1).clamp(min=1e-6) / 127
    np.savez(
        output.with_suffix(".npz"),
        vocabulary=vocabulary,
        vectors=(vectors / scales[:, None]).round().to(torch.int8).numpy(),
        scales=scales.numpy(),
        priors=encoder.phrases.priors.detach().numpy(),
    )
