"""Fits boosted trees with scikit-learn, and writes them in the form that the detector reads."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from epigraph.claims.detector.classifier import Classifier, Features, Tree

RISES, FALLS, EITHER = 1, -1, 0


@dataclass(frozen=True)
class Shape:
    """How the chance of a conflict may follow each feature, and how large the trees are."""

    directions: Mapping[str, int]
    trees: int
    leaves: int


def boost(
    rows: Sequence[Features], labels: Sequence[bool], weights: Sequence[float], shape: Shape
) -> Classifier:
    names = list(shape.directions)
    table = np.array([[row[name] for name in names] for row in rows], dtype=float)
    model = HistGradientBoostingClassifier(
        max_iter=shape.trees,
        learning_rate=10 / shape.trees,
        max_leaf_nodes=shape.leaves,
        l2_regularization=5,
        monotonic_cst=list(shape.directions.values()),
        early_stopping=False,
    ).fit(table, labels, sample_weight=weights)

    # scikit-learn has no public view of these trees, so the copy is checked against it.
    trees = [_tree(predictor.nodes, 0, names) for (predictor,) in model._predictors]
    copy = Classifier([round(model._baseline_prediction.item(), 4), *trees])
    errors = np.abs([copy.chance(row) for row in rows] - model.predict_proba(table)[:, 1])
    if errors.mean() > 0.001:
        raise RuntimeError("The trees were not read correctly from this release of scikit-learn.")
    return copy


def as_json(stages: Mapping[str, Classifier]) -> str:
    """One tree on each line."""
    parts = (
        f'"{stage}": [\n' + ",\n".join(map(json.dumps, classifier.trees)) + "\n]"
        for stage, classifier in stages.items()
    )
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _tree(nodes: np.ndarray, index: int, names: Sequence[str]) -> Tree:
    node = nodes[index]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    low, high = (_tree(nodes, node[side], names) for side in ("left", "right"))
    # Rounded up, since a threshold can be a value that occurs, such as one third.
    return names[node["feature_idx"]], math.ceil(node["num_threshold"] * 1e6) / 1e6, low, high
