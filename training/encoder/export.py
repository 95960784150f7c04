"""Turn the student's checkpoint into the shipped ONNX file."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

from training.encoder.networks import Student
from training.encoder.pairs import Batch
from training.graph import Graph, Quantised


def _convolution(graph: Graph, x: Quantised, layer: nn.Conv2d, sample: Tensor) -> Quantised:
    return graph.convolution(x, layer.weight[:, :, 0], layer.bias, layer.dilation[1], sample)


@torch.no_grad()
def export(checkpoint: Path, output: Path) -> None:
    saved = torch.load(checkpoint, map_location="cpu")
    student = Student(len(saved["state"]["characters.weight"]) - 1).eval()
    student.load_state_dict(saved["state"])
    graph, batch = Graph(), Batch(*saved["sample"])

    sample, real = student.embed(batch), batch.real[:, None, None]
    tables = {"ids": student.characters, "bigrams": student.bigrams, "places": student.places}
    x = graph.embed({name: table.weight for name, table in tables.items()}, sample)
    for first, second in student.blocks:
        inner = first(sample).relu() * real
        change = second(inner) * real
        y = _convolution(graph, _convolution(graph, x, first, inner), second, change)
        sample = sample + change
        x = graph.sum(x, y, sample)
    hidden = _convolution(graph, x, student.hidden, student.hidden(sample).relu())
    states = graph.integer_linear(graph.rows(hidden), student.output.weight, student.output.bias)
    priors = json.dumps(student.by_commonness.weight.T.tolist())
    graph.save(output, dict.fromkeys(tables, 2), {"states": states}, by_commonness=priors)
