"""Write ONNX graphs in 8-bit integers with fixed scales.

Scales chosen at run time would make a text's result depend on what else is in its batch.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import Tensor

# Processors without VNNI overflow on 8-bit weights, so these take 7.
_WEIGHT_LEVELS = 63


class Quantised(NamedTuple):
    """The graph's names for a tensor of bytes, its scale and its zero point."""

    values: str
    scale: str
    zero: str


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, np.ndarray] = {}

    def constant(self, value: Any, dtype: Any = None) -> str:
        if isinstance(value, Tensor):
            value = value.detach().numpy()
        name = f"c{len(self._constants)}"
        self._constants[name] = np.asarray(value, dtype=dtype)
        return name

    def add(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def range_of(self, sample: Tensor) -> tuple[str, str]:
        """Return the scale and zero point that fit all but a sample's few outliers."""
        low, high = np.quantile(sample.detach().numpy(), [0.00001, 0.99999])
        scale = (high - min(low, 0)) / 255
        return self.constant(scale, np.float32), self.constant(round(-min(low, 0) / scale), "u1")

    def embed(self, tables: dict[str, Tensor], sample: Tensor) -> Quantised:
        """Look each input up in its table, and join the results as channels."""
        scale, zero = self.range_of(sample)
        parts = []
        for index, weight in tables.items():
            levels = weight.detach().numpy() / self._constants[scale] + self._constants[zero]
            rows = self.add("Gather", self.constant(levels.round().clip(0, 255), "u1"), index)
            parts.append(self.add("Reshape", rows, self.constant([0, 0, -1])))
        joined = self.add("Concat", *parts, axis=2)
        return Quantised(self.add("Transpose", joined, perm=[0, 2, 1]), scale, zero)

    def rows(self, x: Quantised) -> Quantised:
        """Turn a convolution's output into one row for each character."""
        by_position = self.add("Transpose", x.values, perm=[0, 2, 1])
        return x._replace(values=self.add("Squeeze", by_position, self.constant([0])))

    def _weights(self, weight: Tensor) -> tuple[np.ndarray, np.ndarray]:
        scales = weight.abs().flatten(1).amax(1).clamp(min=1e-8) / _WEIGHT_LEVELS
        levels = (weight / scales.view(-1, *[1] * (weight.dim() - 1))).round()
        return levels.detach().numpy().astype(np.int8), scales.detach().numpy()

    def convolution(
        self, x: Quantised, weight: Tensor, bias: Tensor, dilation: int, sample: Tensor
    ) -> Quantised:
        """`weight` has three taps side by side. A sample with no negative value adds a ReLU."""
        levels, scales = self._weights(weight.unflatten(1, (3, -1)).transpose(1, 2))
        steps = bias.detach().numpy() / (scales * self._constants[x.scale])
        output = self.range_of(sample)
        values = self.add(
            "QLinearConv",
            *x,
            self.constant(levels),
            self.constant(scales),
            self.constant(np.zeros(len(scales), np.int8)),
            *output,
            self.constant(steps.round().clip(-(2**30), 2**30), np.int32),
            dilations=[dilation],
            pads=[dilation] * 2,
        )
        return Quantised(values, *output)

    def sum(self, a: Quantised, b: Quantised, sample: Tensor) -> Quantised:
        output = self.range_of(sample)
        return Quantised(self.add("QLinearAdd", *a, *b, *output, domain="com.microsoft"), *output)

    def integer_linear(self, x: Quantised, weight: Tensor, bias: Tensor) -> str:
        levels, scales = self._weights(weight)
        product = self.add("MatMulInteger", x.values, self.constant(levels.T.copy()), x.zero)
        factors = self.constant(scales * self._constants[x.scale])
        scaled = self.add("Mul", self.add("Cast", product, to=onnx.TensorProto.FLOAT), factors)
        return self.add("Add", scaled, self.constant(bias))

    def linear(self, x: str, weight: Tensor, bias: Tensor) -> str:
        return self.add("Gemm", x, self.constant(weight), self.constant(bias), transB=1)

    def save(
        self, path: Path, inputs: dict[str, int], outputs: dict[str, str], **metadata: str
    ) -> None:
        """Inputs are integers of the given ranks, and outputs are floats."""
        for name, value in outputs.items():
            self._nodes.append(helper.make_node("Identity", [value], [name]))
        describe, types = helper.make_tensor_value_info, onnx.TensorProto
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [describe(name, types.INT64, [None] * rank) for name, rank in inputs.items()],
            [describe(name, types.FLOAT, None) for name in outputs],
            [numpy_helper.from_array(value, name) for name, value in self._constants.items()],
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        helper.set_model_props(model, metadata)
        onnx.save(model, path)
