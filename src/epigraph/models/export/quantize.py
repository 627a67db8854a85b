"""Rewrites an fp32 graph to keep its weights, and multiply by them, in int8."""

from collections import defaultdict
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from epigraph.models.export.calibrate import Peaks

# Smaller matrices (classifier heads, positions) cost little and suffer most from rounding.
MIN_MATRIX_SIZE = 100_000
MIN_VOCABULARY = 10_000
# A channel is an outlier when its peak is this many times that of nine channels in ten.
OUTLIER_RATIO = 3
# How much of an outlier moves from the activations into the weights: SmoothQuant's alpha.
MIGRATION = 0.75


def quantize(model: onnx.ModelProto, peaks: Peaks, bits: int) -> onnx.ModelProto:
    rewrite = _Rewrite(model.graph, peaks, bits)
    for node in model.graph.node:
        rewrite.add(node)
    graph = helper.make_graph(
        rewrite.nodes, "text", model.graph.input, model.graph.output, rewrite.initializers()
    )
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


class _Rewrite:
    def __init__(self, graph: onnx.GraphProto, peaks: Peaks, bits: int) -> None:
        self.nodes: list[NodeProto] = []
        self._peaks = peaks
        self._bits = bits
        self._produced: set[str] = set()
        self._weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self._readers = defaultdict(list)
        for node in graph.node:
            for name in node.input:
                self._readers[name].append(node)

    def add(self, node: NodeProto) -> None:
        if self._is_large_product(node):
            self._add_product(node)
        elif self._is_vocabulary_lookup(node):
            self._add_lookup(node)
        elif node.output[0] not in self._produced:
            self.nodes.append(node)

    def initializers(self) -> list[TensorProto]:
        read = {name for node in self.nodes for name in node.input}
        return [
            numpy_helper.from_array(w, name) for name, w in self._weights.items() if name in read
        ]

    def _is_large_product(self, node: NodeProto) -> bool:
        matrix = self._weights.get(node.input[1]) if node.op_type == "MatMul" else None
        return matrix is not None and matrix.ndim == 2 and matrix.size >= MIN_MATRIX_SIZE

    def _is_vocabulary_lookup(self, node: NodeProto) -> bool:
        table = self._weights.get(node.input[0]) if node.op_type == "Gather" else None
        return table is not None and table.ndim == 2 and len(table) >= MIN_VOCABULARY

    def _add_product(self, matmul: NodeProto) -> None:
        name = matmul.output[0]
        activations, matrix = self._smooth(matmul.input[0], self._weights[matmul.input[1]])
        bias, output = self._bias_after(name, columns=matrix.shape[1])
        rounded, scales = _round(matrix, self._bits, axis=0)
        self._weights |= {f"{name}/int8": rounded, f"{name}/scales": scales.ravel()}
        inputs = [activations, f"{name}/int8", f"{name}/scales", "", bias]
        self._emit("DynamicQuantizeMatMul", inputs, output, domain="com.microsoft")

    def _smooth(self, activations: str, matrix: NDArray[Any]) -> tuple[str, NDArray[Any]]:
        """Shrink outlying channels, and grow their weights to match.

        All channels share one int8 scale, so a few large ones would leave the rest few levels.
        """
        peaks = self._peaks[activations]
        if peaks.max() <= OUTLIER_RATIO * np.quantile(peaks, 0.9):
            return activations, matrix
        smoothed, factors = f"{activations}/smoothed", f"{activations}/factors"
        if smoothed not in self._produced:
            products = filter(self._is_large_product, self._readers[activations])
            matrices = np.hstack([self._weights[product.input[1]] for product in products])
            weight_peaks = np.abs(matrices).max(axis=1)
            self._weights[factors] = (
                _at_least_median(weight_peaks) ** (1 - MIGRATION)
                / _at_least_median(peaks) ** MIGRATION
            )
            self._emit("Mul", [activations, factors], smoothed)
        return smoothed, matrix / self._weights[factors][:, np.newaxis]

    def _bias_after(self, product: str, columns: int) -> tuple[str, str]:
        """Return the bias that is added to a product, if any, and the name of the sum."""
        readers = self._readers[product]
        if [reader.op_type for reader in readers] == ["Add"]:
            for addend in readers[0].input:
                if addend in self._weights and self._weights[addend].shape == (columns,):
                    return addend, readers[0].output[0]
        return "", product

    def _add_lookup(self, gather: NodeProto) -> None:
        table, ids = gather.input
        name = gather.output[0]
        rounded, scales = _round(self._weights[table], bits=8, axis=1)
        self._weights |= {f"{table}/int8": rounded, f"{table}/scales": scales}
        self._emit("Gather", [f"{table}/int8", ids], f"{name}/rows")
        self._emit("Gather", [f"{table}/scales", ids], f"{name}/row_scales")
        self._emit("Cast", [f"{name}/rows"], f"{name}/floats", to=TensorProto.FLOAT)
        self._emit("Mul", [f"{name}/floats", f"{name}/row_scales"], name)

    def _emit(self, operator: str, inputs: list[str], output: str, **attributes: Any) -> None:
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        self._produced.add(output)


def _at_least_median(peaks: NDArray[np.float32]) -> NDArray[np.float32]:
    """A channel that was quiet on a few sentences may not stay so: never amplify it."""
    return np.asarray(np.maximum(peaks, np.median(peaks)), dtype=np.float32)


def _round(
    matrix: NDArray[np.float32], bits: int, axis: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    largest = np.abs(matrix).max(axis=axis, keepdims=True)
    scales = (np.where(largest > 0, largest, 1) / (2 ** (bits - 1) - 1)).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales
