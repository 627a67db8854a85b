"""Assembling ONNX graphs."""

from collections.abc import Mapping, Sequence
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper


def with_nodes(
    model: onnx.ModelProto, nodes: Sequence[NodeProto], weights: Mapping[str, NDArray[Any]]
) -> onnx.ModelProto:
    """Return a model with the same inputs and outputs, these nodes, and the weights they read."""
    read = {name for node in nodes for name in node.input}
    initializers = [numpy_helper.from_array(w, name) for name, w in weights.items() if name in read]
    graph = helper.make_graph(nodes, "text", model.graph.input, model.graph.output, initializers)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
