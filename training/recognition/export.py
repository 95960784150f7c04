"""Turn the student's checkpoint into the shipped ONNX file."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.graph import Graph, Quantised
from training.recognition.networks import Convolution, Student


def _convolution(graph: Graph, x: Quantised, layer: Convolution, sample: Tensor) -> Quantised:
    fused = nn.utils.fuse_linear_bn_eval(layer.taps, layer.norm)
    return graph.convolution(x, fused.weight, fused.bias, layer.dilation, sample)


@torch.no_grad()
def export(checkpoint: Path, output: Path) -> None:
    saved = torch.load(checkpoint, map_location="cpu")
    student = Student(len(saved["characters"])).eval()
    student.load_state_dict(saved["state"])
    graph, heads = Graph(), student.heads

    sample = student.embed(saved["sample"].long())
    tables = {"ids": student.characters, "bigrams": student.bigrams, "words": student.words}
    x = graph.embed({name: table.weight for name, table in tables.items()}, sample)
    for block in student.blocks:
        inner, change = block[:2](sample), block(sample)
        y = _convolution(graph, _convolution(graph, x, block[0], inner), block[2], change)
        sample = sample + change
        x = graph.sum(x, y, sample.relu() if block is student.blocks[-1] else sample)

    states = graph.rows(x)
    tags = graph.integer_linear(states, heads.characters.weight, heads.characters.bias)
    picked = graph.add("Flatten", graph.add("Gather", states.values, "slots"))
    hidden = graph.integer_linear(x._replace(values=picked), heads.slots.weight, heads.slots.bias)
    sizes = graph.add("Gather", graph.constant(heads.sizes.weight), "sizes")
    hidden = graph.add("Relu", graph.add("Add", hidden, sizes))
    hidden = graph.add("Relu", graph.linear(hidden, heads.hidden.weight, heads.hidden.bias))
    uses = graph.add("Softmax", graph.linear(hidden, heads.uses.weight, heads.uses.bias))
    inputs = {"ids": 3, "bigrams": 3, "words": 3, "slots": 2, "sizes": 1}
    outputs = {"tags": tags, "uses": uses, "states": graph.add("DequantizeLinear", *states)}
    graph.save(output, inputs, outputs, characters=saved["characters"])
    np.savez_compressed(output.with_suffix(".npz"), dictionary=student.dictionary.numpy())
