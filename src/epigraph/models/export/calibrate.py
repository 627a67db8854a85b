"""Measures how large the inputs of each matrix product get, channel by channel."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from tokenizers import Encoding

from epigraph.models.network import open_session

Peaks = dict[str, NDArray[np.float32]]


def activation_peaks(graph: Path, encodings: Sequence[Encoding]) -> Peaks:
    model = onnx.load(graph, load_external_data=False)
    weights = {tensor.name for tensor in model.graph.initializer}
    products = [n for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in weights]
    names = sorted({node.input[0] for node in products})
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    observed = graph.with_stem("observed")
    onnx.save(model, observed)
    session = open_session(observed)

    peaks: Peaks = {}
    for encoding in encodings:
        feed = {
            "input_ids": np.array([encoding.ids], dtype=np.int64),
            "token_type_ids": np.array([encoding.type_ids], dtype=np.int64),
            "unpooled_tokens": np.array(0, dtype=np.int64),
        }
        _, *activations = session.run(None, {i.name: feed[i.name] for i in model.graph.input})
        for name, values in zip(names, activations, strict=True):
            peak = np.abs(values).reshape(-1, values.shape[-1]).max(axis=0)
            peaks[name] = np.maximum(peak, peaks.get(name, peak))
    return peaks
