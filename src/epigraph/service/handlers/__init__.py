"""One function for each operation in `api.operations`, under the same name."""
