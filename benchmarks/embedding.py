"""Embedding speed and fidelity, against sentence-transformers at its defaults.

    python benchmarks/embedding.py CORPUS.jsonl [CORPUS.jsonl ...]

A corpus has one JSON object a line, with `text` and perhaps `title`. One JSON line is printed for
each. Both sides run on the CPU; loading the model is not timed.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import harness
import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from epigraph.models.embedder import Embedder

Embed = Callable[[list[str]], NDArray[np.float32]]
WARM_UP_TEXTS = 32


def timed_warm(embed: Embed, texts: list[str]) -> tuple[NDArray[np.float32], float]:
    embed(texts[:WARM_UP_TEXTS])
    return harness.timed(lambda: embed(texts))


def compare(ours: Embed, baseline: Embed, texts: list[str]) -> dict[str, float]:
    vectors, seconds = timed_warm(ours, texts)
    expected, baseline_seconds = timed_warm(baseline, texts)
    cosines = (vectors * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)
    return {
        "texts": len(texts),
        "texts_per_second": round(len(texts) / seconds, 1),
        "baseline_texts_per_second": round(len(texts) / baseline_seconds, 1),
        "speedup": round(baseline_seconds / seconds, 2),
        "mean_cosine": round(float(cosines.mean()), 4),
        "min_cosine": round(float(cosines.min()), 4),
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS.jsonl")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--limit", type=int, help="embed only the first LIMIT texts of each corpus")
    arguments = parser.parse_args()

    embedder = Embedder(arguments.model, announce=partial(print, file=sys.stderr))
    baseline = SentenceTransformer(arguments.model, device="cpu")
    for corpus in arguments.corpora:
        texts = harness.texts_in(corpus)[: arguments.limit]
        figures = compare(embedder.embed, baseline.encode_document, texts)
        print(
            json.dumps({"corpus": str(corpus), "model": embedder.identity, **figures}), flush=True
        )


if __name__ == "__main__":
    main()
