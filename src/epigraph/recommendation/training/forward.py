"""The trained network's forward pass in numpy, which is all that the service needs of it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from epigraph.recommendation.pausing import softmax
from epigraph.retrieval.chrono.quantizer import Codes, Matrix
from epigraph.retrieval.vector_file import Vector

# How many of a history's latest items the network reads.
WINDOW = 50
Weights = Mapping[str, NDArray[np.float32]]


def tokens_of(weights: Weights, own: Matrix, codes: Codes) -> Matrix:
    tokens: Matrix = own + weights["coded"][np.arange(codes.shape[1]), codes].sum(axis=1)
    return tokens


def states_after(weights: Weights, history: Matrix) -> list[Vector]:
    """The state at the history's last token, and after each pause token. The last predicts."""
    read = _normed(history[-WINDOW:])
    root = read.shape[1] ** 0.5
    keys, values = read @ weights["key.weight"].T / root, read @ weights["value.weight"].T
    favour, state, states = weights["recency"][: len(read)][::-1], read[-1], []
    for pause in (np.zeros_like(state), *weights["pauses"]):
        state = state + pause * root
        state = state + softmax(keys @ (weights["query.weight"] @ _normed(state)) + favour) @ values
        state = state + weights["narrow.weight"] @ (weights["widen.weight"] @ _normed(state)).clip(
            0
        )
        states.append(_normed(state))
    return states


def _normed(states: NDArray[np.float32]) -> NDArray[np.float32]:
    centred = states - states.mean(axis=-1, keepdims=True)
    normed: NDArray[np.float32] = centred / np.sqrt(states.var(axis=-1, keepdims=True) + 1e-5)
    return normed
