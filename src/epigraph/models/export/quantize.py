"""Rewrites an fp32 graph to keep its weights, and multiply by them, in int8."""

from collections import defaultdict
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from epigraph.models.export.graph import with_nodes

# Smaller matrices (positions, classifier heads) cost nothing and are sensitive to rounding.
MIN_MATRIX_SIZE = 100_000
MIN_VOCABULARY = 10_000

Weights = dict[str, NDArray[Any]]


def quantize(model: onnx.ModelProto, bits: int) -> onnx.ModelProto:
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    readers = defaultdict(list)
    for node in model.graph.node:
        for name in node.input:
            readers[name].append(node)

    nodes: list[NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "MatMul" and _is_large_matrix(weights.get(node.input[1])):
            nodes += _product(node, readers[node.output[0]], weights, bits)
        elif node.op_type == "Gather" and _is_vocabulary(weights.get(node.input[0])):
            nodes += _lookup(node, weights)
        elif not any(node.output[0] in done.output for done in nodes):
            nodes.append(node)
    return with_nodes(model, nodes, weights)


def _is_large_matrix(weight: NDArray[Any] | None) -> bool:
    return weight is not None and weight.ndim == 2 and weight.size >= MIN_MATRIX_SIZE


def _is_vocabulary(weight: NDArray[Any] | None) -> bool:
    return weight is not None and weight.ndim == 2 and len(weight) >= MIN_VOCABULARY


def _product(
    matmul: NodeProto, readers: list[NodeProto], weights: Weights, bits: int
) -> list[NodeProto]:
    """Replace a product with weights, and the addition of a bias if that follows."""
    activations, matrix = matmul.input
    name = output = matmul.output[0]
    bias = ""
    if [reader.op_type for reader in readers] == ["Add"]:
        (addend,) = set(readers[0].input) - {name}
        if addend in weights and weights[addend].shape == weights[matrix].shape[1:]:
            bias, output = addend, readers[0].output[0]

    weights[f"{name}/int8"], scales = _round(weights[matrix], bits, axis=0)
    weights[f"{name}/scales"] = scales.ravel()
    inputs = [activations, f"{name}/int8", f"{name}/scales", "", bias]
    return [helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain="com.microsoft")]


def _lookup(gather: NodeProto, weights: Weights) -> list[NodeProto]:
    table, ids = gather.input
    name = gather.output[0]
    weights[f"{name}/int8"], weights[f"{name}/scales"] = _round(weights[table], bits=8, axis=1)
    return [
        helper.make_node("Gather", [f"{name}/int8", ids], [f"{name}/rows"]),
        helper.make_node("Gather", [f"{name}/scales", ids], [f"{name}/row_scales"]),
        helper.make_node("Cast", [f"{name}/rows"], [f"{name}/floats"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{name}/floats", f"{name}/row_scales"], [name]),
    ]


def _round(
    matrix: NDArray[np.float32], bits: int, axis: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    largest = np.abs(matrix).max(axis=axis, keepdims=True)
    scales = np.where(largest > 0, largest, 1) / np.float32(2 ** (bits - 1) - 1)
    return np.rint(matrix / scales).astype(np.int8), scales
