"""Makes an ONNX export of a model. Only a child process imports this: it brings in torch."""
