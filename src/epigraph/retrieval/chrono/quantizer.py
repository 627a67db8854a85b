"""Residual quantisation: each codebook describes what the ones before it left over."""

import numpy as np
from numpy.typing import NDArray

LEVELS = 2
CODES = 64
_ROUNDS = 15
_ROWS_AT_ONCE = 8192

Matrix = NDArray[np.float32]
# One row for each vector, one column for each level.
Codes = NDArray[np.int64]
# Level, code, dimension. Half precision is what the graph stores, so it is all that is ever used.
Codewords = NDArray[np.float16]


def encode(vectors: Matrix, codewords: Codewords) -> Codes:
    """In double precision, so that a vector's codes do not depend on what it is coded with.

    >>> words = np.array([[[1, 0], [0, 1]], [[0, 0], [0.5, 0]]], np.float16)
    >>> encode(np.array([[0.9, 0.1], [0.5, 0.9]], np.float32), words).tolist()
    [[0, 0], [1, 1]]
    """
    codes = np.empty((len(vectors), len(codewords)), np.int64)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        left = vectors[rows].astype(np.float64)
        for level, words in enumerate(codewords.astype(np.float64)):
            codes[rows, level] = _nearest(left, words)
            left -= words[codes[rows, level]]
    return codes


def decode(codes: Codes, codewords: Codewords) -> Matrix:
    """The points of ID space that the codes name."""
    points: Matrix = codewords[np.arange(len(codewords)), codes].sum(axis=-2, dtype=np.float32)
    return points


def fit(vectors: Matrix, size: int, kept: Codewords | None = None) -> Codewords:
    """Seeded k-means at each level. The `kept` codewords stay as they are, and come first."""
    if kept is None:
        kept = np.zeros((LEVELS, 0, vectors.shape[1]), np.float16)
    random, left, levels = np.random.default_rng(0), vectors.copy(), []
    for fixed in kept.astype(np.float32):
        words = _spread_out(left, fixed, size, random)
        for _ in range(_ROUNDS):
            members = np.eye(size, dtype=np.float32)[_nearest(left, words)]
            counts = members.sum(axis=0)
            moved = (counts > 0) & (np.arange(size) >= len(fixed))
            words[moved] = (members.T @ left)[moved] / counts[moved, None]
        levels.append(words)
        left -= words[_nearest(left, words)]
    return np.array(levels, np.float16)


def _spread_out(points: Matrix, fixed: Matrix, size: int, random: np.random.Generator) -> Matrix:
    """k-means++: each new start is likelier the further it is from those that there are."""
    words = list(fixed) or [points[random.integers(len(points))]]
    lengths, distances = np.square(points).sum(axis=1), np.full(len(points), np.inf)
    for number in range(size):
        if number == len(words):
            odds = distances.clip(1e-12)
            words.append(points[random.choice(len(points), p=odds / odds.sum())])
        word = words[number]
        distances = np.minimum(distances, lengths - 2 * points @ word + word @ word)
    return np.array(words)


def _nearest(points: NDArray[np.floating], words: NDArray[np.floating]) -> NDArray[np.intp]:
    nearest: NDArray[np.intp] = (np.square(words).sum(axis=1) - 2 * points @ words.T).argmin(axis=1)
    return nearest
