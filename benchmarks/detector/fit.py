"""Refits the detector's two classifiers, and prints how well the judge is calibrated.

python benchmarks/detector/fit.py --pairs scifact-train.jsonl --notes GARDEN --notes NPM_DOCS
"""

import argparse
import math
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from boosting import EITHER, FALLS, RISES, Shape, as_json, boost
from corpus import Example, labelled, neighbours, written

from epigraph.api.settings import Settings
from epigraph.claims.detector.classifier import TREES_FILE, Classifier
from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.english import word_set
from epigraph.claims.detector.features import reading_features, word_features
from epigraph.claims.detector.judge import premise_and_hypothesis
from epigraph.claims.detector.screen import candidate
from epigraph.models.embedder import Embedder
from epigraph.models.nli import CONTRADICTION, Nli
from epigraph.models.shelf import ENGLISH_EMBEDDER

# Most features may only count the way that they plainly point, which keeps the fit from learning
# the habits of one collection. The judge also relies on that when it skips a second reading.
FOR = word_set(
    """
    cosine any_clash clash_on_one_subject short_is_covered long_is_covered shared_topics number
    negation antonym frame denied_is_covered one_denies short_subject_is_covered
    long_subject_is_covered subjects_meet same_subject value
    """
)
AGAINST = word_set(
    """
    repeat both_deny other_subjects own_condition own_label long_names_its_place
    short_names_its_place short_is_at_home other_sections same_note sibling_sections
    short_points_elsewhere short_is_conditional foretells
    """
)
WORDS = dict.fromkeys(sorted(FOR), RISES) | dict.fromkeys(sorted(AGAINST), FALLS)
SCREEN = Shape(WORDS | {"own_topics": FALLS}, trees=100, leaves=4)
JUDGE = Shape(
    WORDS
    | dict.fromkeys(("forward", "backward", "weaker"), RISES)
    | dict.fromkeys(("length", "length_ratio", "long_is_covered"), EITHER)
    | {"entailment": FALLS},
    trees=120,
    leaves=10,
)

PASSED = 0.011  # the share of neighbouring claims that the screen lets through
HARDEST = 0.06  # the share that the judge learns from
# These set the mix on which the score is calibrated. Any other compatible pair counts once.
NOTES_WEIGHT = 2.5
CONFLICT_WEIGHT = 2.0
RARER_CONFLICTS = {"wordy": 3.0, "two_notes": 3.0, "evidence": 4.0, "values": 4.0, "given": 4.0}
FOLDS = 5


def weight_of(example: Example) -> float:
    if example.conflicts:
        return RARER_CONFLICTS.get(example.source, CONFLICT_WEIGHT)
    return NOTES_WEIGHT if example.source == "notes" else 1.0


def fit_screen(
    conflicts: Sequence[Example], notes: Sequence[Example]
) -> tuple[Classifier, list[Example]]:
    """Returns the screen, and the neighbours that it finds most like conflicts."""
    rows = {e: word_features(c) for e in (*conflicts, *notes) if (c := candidate(e.pair))}
    # A manual is full of close paraphrases, so the few among these notes must count for more.
    weights = [
        3 * weight_of(e) if e.conflicts else math.exp(6 * (min(e.pair.cosine, 0.85) - 0.65))
        for e in rows
    ]
    screen = boost(list(rows.values()), [e.conflicts for e in rows], weights, SCREEN)
    ranked = sorted((e for e in rows if not e.conflicts), key=lambda e: -screen.chance(rows[e]))
    cut = screen.chance(rows[ranked[int(PASSED * len(notes))]])
    shift = round(-math.log(cut / (1 - cut)), 4)  # so that one half is where the cut falls
    return Classifier([shift, *screen.trees]), ranked[: int(HARDEST * len(notes))]


def fit_judge(examples: Sequence[Example], nli: Nli) -> Classifier:
    examples = [e for e in examples if not Comparison(e.pair).why_compatible()]
    comparisons = [Comparison(example.pair) for example in examples]
    texts = [premise_and_hypothesis(comparison) for comparison in comparisons]
    forward = nli.classify(texts).tolist()
    backward = nli.classify([text[::-1] for text in texts])[:, CONTRADICTION].tolist()
    rows = [
        words | reading_features(there, back)
        for words, there, back in zip(
            map(word_features, comparisons), forward, backward, strict=True
        )
    ]
    labels = np.array([example.conflicts for example in examples])
    weights = np.array([weight_of(example) for example in examples])

    folds = np.array([zlib.crc32(example.group.encode()) % FOLDS for example in examples])
    chances = np.zeros(len(rows))
    for fold in range(FOLDS):
        rest = np.flatnonzero(folds != fold)
        judge = boost([rows[i] for i in rest], labels[rest], weights[rest], JUDGE)
        chances[folds == fold] = [judge.chance(rows[i]) for i in np.flatnonzero(folds == fold)]
    print_calibration(chances, labels, weights)
    return boost(rows, labels, weights, JUDGE)


def print_calibration(chances: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> None:
    print("pairs  mean score  conflicts (weighted, on held-out folds)")
    bands = np.minimum(chances * 5, 4).astype(int)
    for band in np.unique(bands):
        inside = bands == band
        score, share = (np.average(v[inside], weights=weights[inside]) for v in (chances, labels))
        print(f"{inside.sum():5}  {score:10.2f}  {share:9.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, action="append", default=[], help="labelled pairs")
    parser.add_argument(
        "--notes", type=Path, action="append", required=True, help="a Markdown folder"
    )
    parser.add_argument("--nli", default=Settings.nli)
    parser.add_argument("--out", type=Path, default=TREES_FILE)
    args = parser.parse_args()

    embedder = Embedder(ENGLISH_EMBEDDER, print)
    ours = written(embedder)
    given = [example for path in args.pairs for example in labelled(path, embedder)]
    notes = [example for folder in args.notes for example in neighbours(folder, embedder)]
    screen, hardest = fit_screen([example for example in ours if example.conflicts], notes)
    judge = fit_judge([*ours, *given, *hardest], Nli(args.nli, print))
    args.out.write_text(as_json({"screen": screen, "judge": judge}), encoding="utf-8")


if __name__ == "__main__":
    main()
