"""A cold `epigraph ingest` of a corpus, against sentence-transformers only embedding it.

Ours counts from process start: service, JVM, model, graph, gate and indexes. The baseline is timed
both from its import, and for `encode` alone. Models must already be cached.
"""

from pathlib import Path

from harness import fresh_product, parser, show, texts_in, timed

from epigraph.models.shelf import ENGLISH_EMBEDDER


def load_baseline():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENGLISH_EMBEDDER, device="cpu")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("corpus", type=Path, metavar="CORPUS.jsonl")
    corpus = arguments.parse_args().corpus.resolve()
    with fresh_product() as product:
        _, seconds = product.run("ingest", corpus)
        gate_seconds = product.api.status()["gate_seconds"]
    baseline, loading = timed(load_baseline)
    _, encoding = timed(lambda: baseline.encode(texts_in(corpus)))
    show(
        seconds=seconds,
        gate_share=gate_seconds / seconds,
        baseline_encode_seconds=encoding,
        speedup_over_encode=encoding / seconds,
        speedup_from_cold=(loading + encoding) / seconds,
    )


if __name__ == "__main__":
    main()
