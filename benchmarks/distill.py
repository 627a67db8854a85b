"""Piles against the intents of BANKING77, and the cost of many traces.

    python benchmarks/distill.py piles banking77/test.csv
    python benchmarks/distill.py subsets banking77/test.csv
    python benchmarks/distill.py scale banking77/train.csv --sizes 10000 100000

`piles` and `scale` go through the CLI. Traces hold the message alone, never its intent.
"""

import csv
import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import fresh_product, parser, peak_memory, show
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_mutual_info_score as ami

from epigraph.distiller.piling import pile_labels
from epigraph.models.embedder import Embedder
from epigraph.models.shelf import ENGLISH_EMBEDDER

# Intents, traces, and whether the nth intent has 1/n of the first's share.
SUBSETS = [(3, 24, False), (3, 120, False), (5, 60, True), (12, 48, False), (10, 300, False)]
SUBSETS += [(20, 140, True), (40, 800, False), (77, 770, False)]


def distilled(tasks, failing=1.0):
    with fresh_product() as product, peak_memory(product) as memory:
        draw, file = random.Random(0), product.scratch / "traces.jsonl"
        with file.open("w") as lines:
            for number, task in enumerate(tasks):
                passed = draw.random() >= failing
                line = {"id": str(number), "task": task, "output": "Sorry?", "passed": passed}
                print(json.dumps(line), file=lines)
        _, importing = product.run("traces", "import", file)
        result, distilling = product.run("distill")
    return result, {"import_s": importing, "distill_s": distilling, "peak_mb": max(memory) >> 20}


def piles(rows, _):
    result, cost = distilled([row["text"] for row in rows])
    found = {int(each): n for n, pile in enumerate(result["piles"]) for each in pile["traces"]}
    score = ami([row["category"] for row in rows], [found[n] for n in range(len(rows))])
    show(traces=len(rows), piles=len(result["piles"]), ami=score, **cost)
    show(biggest=[(pile["name"], pile["size"]) for pile in result["piles"][:12]])


def subsets(rows, _):
    """Beside it on the same vectors: HDBSCAN, and k-means that is told the number of intents."""
    vectors = Embedder(ENGLISH_EMBEDDER, print).embed([row["text"] for row in rows])
    intents, draw = defaultdict(list), random.Random(0)
    for number, row in enumerate(rows):
        intents[row["category"]].append(number)
    for count, size, skewed in [*SUBSETS, (len(intents), len(rows), False)]:
        shares = np.array([1 / n if skewed else 1 for n in range(1, count + 1)])
        wanted = np.maximum(1, (size * shares / shares.sum()).round()).astype(int)
        scores = defaultdict(list)
        for _ in range(10 if size < len(rows) else 1):
            groups = zip(draw.sample(list(intents.values()), count), wanted, strict=True)
            chosen = [n for held, many in groups for n in draw.sample(held, min(many, len(held)))]
            points, truth = vectors[chosen], [rows[n]["category"] for n in chosen]
            scores["ours"].append(ami(truth, labels := pile_labels(points)))
            scores["piles"].append(labels.max() + 1)
            scores["hdbscan"].append(ami(truth, HDBSCAN(3, copy=True).fit_predict(points)))
            told = KMeans(count, n_init=3, random_state=0).fit_predict(points)
            scores["k_means_told"].append(ami(truth, told))
        show(intents=count, traces=size, skewed=skewed, **{k: fmean(v) for k, v in scores.items()})


def scale(rows, options):
    """Every task is distinct, so each failure is embedded and becomes a case."""
    for size in options.sizes:
        tasks = (f"{rows[n % len(rows)]['text']} (ticket {n})" for n in range(size))
        result, cost = distilled(tasks, options.failing)
        show(traces=size, cases=result["eval_cases"], piles=len(result["piles"]), **cost)


if __name__ == "__main__":
    measures = {each.__name__: each for each in (piles, subsets, scale)}
    arguments = parser(__doc__)
    arguments.add_argument("measure", choices=measures)
    arguments.add_argument("messages", type=Path)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    arguments.add_argument("--failing", type=float, default=1.0, help="the share that fails")
    given = arguments.parse_args()
    with given.messages.open(encoding="utf-8", newline="") as table:
        measures[given.measure](list(csv.DictReader(table)), given)
