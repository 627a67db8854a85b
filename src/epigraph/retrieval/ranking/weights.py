"""The fitted weight of each signal. `benchmarks/search/fit.py` writes `weights.json`."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from epigraph.retrieval.ranking.pool import Scores

FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(FILE.read_text(encoding="utf-8"))


def parts(table: str, signals: Mapping[str, ArrayLike]) -> dict[str, Scores]:
    """What each signal adds to the score."""
    return {name: WEIGHTS[table][name] * np.asarray(values) for name, values in signals.items()}


def total(table: str, signals: Mapping[str, ArrayLike]) -> Scores:
    return np.asarray(sum(parts(table, signals).values()))


def probability(table: str, signals: Mapping[str, ArrayLike]) -> Scores:
    return np.asarray(1 / (1 + np.exp(-total(table, {"bias": 1, **signals}))))
