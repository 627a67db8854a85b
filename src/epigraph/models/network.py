"""Runs an exported model: texts in, one row of numbers for each out."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from epigraph.models.manifest import GRAPH_FILE, TOKENIZER_FILE, Manifest, Prompt

# Far more than any token takes. Text beyond this is cut before the tokenizer spends time on it.
CHARACTERS_PER_TOKEN = 32
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Network:
    """An exported graph with its tokenizer. Any number of threads may call `run` at once."""

    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.read(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._max_characters = self._tokenizer.truncation["max_length"] * CHARACTERS_PER_TOKEN
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._input_names = [graph_input.name for graph_input in self._session.get_inputs()]

    def run(self, inputs: Sequence[str | tuple[str, str]], prompt: Prompt) -> NDArray[np.float32]:
        """Return one row for each text or pair of texts, in order."""
        encodings = self._tokenizer.encode_batch_fast([self._prepare(x, prompt) for x in inputs])
        rows = np.empty((len(inputs), self.manifest.outputs), dtype=np.float32)

        def fill(index: int) -> None:
            feed = {
                "input_ids": np.array([encodings[index].ids], dtype=np.int64),
                "token_type_ids": np.array([encodings[index].type_ids], dtype=np.int64),
                "unpooled_tokens": np.array(prompt.unpooled_tokens, dtype=np.int64),
            }
            rows[index] = self._session.run(None, {n: feed[n] for n in self._input_names})[0]

        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(fill, range(len(inputs))))
        return rows

    def _prepare(self, item: str | tuple[str, str], prompt: Prompt) -> str | tuple[str, str]:
        if isinstance(item, str):
            return prompt.text + self._tokenizable(item)
        return prompt.text + self._tokenizable(item[0]), self._tokenizable(item[1])

    def _tokenizable(self, text: str) -> str:
        # A lone surrogate is a valid Python string, but the tokenizer takes only UTF-8.
        return text[: self._max_characters].encode(errors="replace").decode()
