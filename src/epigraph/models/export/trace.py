"""Traces a model into an fp32 ONNX graph."""

from pathlib import Path

import onnxruntime
import torch
from sentence_transformers.base.modules import Transformer

from epigraph.models.export.attention import fuse_attention
from epigraph.models.export.original import Original


def trace(original: Original, scratch: Path) -> Path:
    """Write the graph for one text. This spoils `original`: its attention then only traces."""
    for module in original.model:
        if isinstance(module, Transformer):
            fuse_attention(module.model)
    input_ids = torch.arange(5, 13).unsqueeze(0)
    tokens = {1: "tokens"}
    with torch.no_grad():
        torch.onnx.export(
            original,
            (input_ids, torch.zeros_like(input_ids), torch.tensor(0)),
            str(scratch / "traced.onnx"),
            input_names=["input_ids", "token_type_ids", "unpooled_tokens"],
            output_names=["row"],
            dynamic_axes={"input_ids": tokens, "token_type_ids": tokens},
            opset_version=17,
            dynamo=False,
        )
    # The optimizer folds what does not depend on the input, and fuses each GELU into one operator.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(scratch / "optimized.onnx")
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "optimized.bin"
    )
    onnxruntime.InferenceSession(
        scratch / "traced.onnx",
        options,
        providers=["CPUExecutionProvider"],
        # The first is slower than the operators it replaces; the others hide weights from int8.
        disabled_optimizers=["SkipLayerNormFusion", "MatMulAddFusion", "MatMulScaleFusion"],
    )
    return Path(options.optimized_model_filepath)
