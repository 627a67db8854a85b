"""The neural models: embedder, reranker and NLI, as int8 ONNX."""
