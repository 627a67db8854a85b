"""The two fitted classifiers. `benchmarks/detector/fit.py` writes `trees.json`."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Features = Mapping[str, float]
# Log-odds, or a feature, a threshold, the tree for values up to it and the tree for those above.
Tree = float | tuple[str, float, "Tree", "Tree"]

TREES_FILE = Path(__file__).with_name("trees.json")


@dataclass(frozen=True, slots=True)
class Classifier:
    """Boosted decision trees, whose leaves add up to log-odds."""

    trees: Sequence[Tree]

    def chance(self, features: Features) -> float:
        """
        >>> Classifier([-1.0, ("cosine", 0.7, -2.0, 1.0)]).chance({"cosine": 0.9})
        0.5
        """
        log_odds = 0.0
        for tree in self.trees:
            while not isinstance(tree, float):
                name, threshold, low, high = tree
                tree = low if features[name] <= threshold else high
            log_odds += tree
        return 1 / (1 + math.exp(-log_odds))


@cache
def fitted(stage: Literal["screen", "judge"]) -> Classifier:
    return Classifier(json.loads(TREES_FILE.read_bytes())[stage])
