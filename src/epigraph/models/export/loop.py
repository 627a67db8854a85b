"""Turns the graph for one text into a graph for a list of texts."""

import onnx
from onnx import TensorProto, helper


def for_each_text(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return a model with the inputs that `Network` feeds, whichever of them `model` reads."""
    outer_inputs = {
        "input_ids": helper.make_tensor_sequence_value_info("ids", TensorProto.INT64, None),
        "token_type_ids": helper.make_tensor_sequence_value_info(
            "type_ids", TensorProto.INT64, None
        ),
        "unpooled_tokens": helper.make_tensor_value_info("unpooled", TensorProto.INT64, []),
    }
    inner = model.graph
    body = helper.make_graph(inner.node, "text", inner.input, inner.output)
    read = [outer_inputs[graph_input.name].name for graph_input in inner.input]
    graph = helper.make_graph(
        [helper.make_node("SequenceMap", read, ["rows"], body=body)],
        "texts",
        list(outer_inputs.values()),
        [helper.make_tensor_sequence_value_info("rows", TensorProto.FLOAT, None)],
        inner.initializer,
    )
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
