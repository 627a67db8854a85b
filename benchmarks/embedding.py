"""Embedding speed and fidelity, against sentence-transformers at its defaults.

    python benchmarks/embedding.py CORPUS.jsonl [CORPUS.jsonl ...]

A corpus has one JSON object a line, with `text` and perhaps `title`. One JSON line is printed for
each. Both sides run on the CPU; loading the model is not timed.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from epigraph.models.embedder import Embedder

Embed = Callable[[list[str]], NDArray[np.float32]]
WARM_UP_TEXTS = 32


def read_texts(corpus: Path) -> list[str]:
    with corpus.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines if line.strip()]
    return [f"{record.get('title', '')} {record['text']}".strip() for record in records]


def timed(embed: Embed, texts: list[str]) -> tuple[NDArray[np.float32], float]:
    embed(texts[:WARM_UP_TEXTS])
    start = time.perf_counter()
    vectors = embed(texts)
    return vectors, time.perf_counter() - start


def compare(ours: Embed, baseline: Embed, texts: list[str]) -> dict[str, float]:
    vectors, seconds = timed(ours, texts)
    expected, baseline_seconds = timed(baseline, texts)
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
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS.jsonl")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--limit", type=int, help="embed only the first LIMIT texts of each corpus")
    arguments = parser.parse_args()

    embedder = Embedder(arguments.model, announce=partial(print, file=sys.stderr))
    baseline = SentenceTransformer(arguments.model, device="cpu")
    for corpus in arguments.corpora:
        texts = read_texts(corpus)[: arguments.limit]
        figures = compare(embedder.embed, baseline.encode_document, texts)
        print(
            json.dumps({"corpus": str(corpus), "model": embedder.identity, **figures}), flush=True
        )


if __name__ == "__main__":
    main()
