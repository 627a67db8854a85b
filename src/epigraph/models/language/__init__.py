"""The language-model edge: `protocol` says what a model is, and `opening` makes one."""
