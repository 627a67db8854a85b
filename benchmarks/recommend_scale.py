"""The time of ID look-ups and recommendations in a large workspace.

    python benchmarks/recommend_scale.py CORPUS.jsonl --passages 100000

The passages are runs of eight words from the corpus, as dated records in files of 100. `first` is
the first call after the workspace was opened, and `changed` the first after a new memo.
"""

import json
import random
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from statistics import median

from harness import fresh_product, parser, show, texts_in, timed
from in_process import memory_of

from epigraph.claims.memos import Memo, remember
from epigraph.kg.change import Principal
from epigraph.kg.terms import now
from epigraph.recommendation.recommender import Recommender, Request
from epigraph.retrieval.entries import GLOBAL
from epigraph.retrieval.memory import Memory

RUNS = 50


def measure(memory: Memory, phrase: Callable[[], str]) -> None:
    recommender = Recommender(memory)
    chrono, iris = recommender.chrono, sorted(memory.indexes.passages.iris())
    memory.embedding.model()
    show(passages=len(iris), fit_seconds=timed(chrono.codebook)[1])
    calls: dict[str, Callable[[int], object]] = {
        "ids": lambda n: chrono.ids(dict.fromkeys(iris[10 * n : 10 * n + 10])),
        "prefix": lambda n: chrono.under(f"t{n % 15}-{n}" if n % 2 else f"t-{n}", GLOBAL, 10),
        "words": lambda n: recommender.recommend(Request(GLOBAL, 10, phrase())),
        "note": lambda n: recommender.recommend(
            Request(GLOBAL, 10, recommender.catalogue.item_of(iris[n]))
        ),
    }
    for name, call in calls.items():
        first, *later = (1000 * timed(lambda n=n, call=call: call(n))[1] for n in range(RUNS))
        remember(memory, Principal(), Memo(phrase(), None, None))
        changed = 1000 * timed(lambda call=call: call(0))[1]
        show(call=name, first_ms=first, median_ms=median(later), changed_ms=changed)


def main(corpus: Path, passages: int) -> None:
    words, chance = " ".join(texts_in(corpus)).split(), random.Random(0)

    def phrase() -> str:
        start = chance.randrange(len(words))
        return " ".join(["the", *words[start : start + 7]])

    with fresh_product() as product:
        (folder := product.scratch / "records").mkdir()
        for number in range(passages // 100):
            times = (now() - timedelta(days=chance.uniform(0, 400)) for _ in range(100))
            lines = (json.dumps({"text": phrase(), "time": time.isoformat()}) for time in times)
            (folder / f"{number}.jsonl").write_text("\n".join(lines), encoding="utf-8")
        product.run("ingest", folder)
        with memory_of(product) as memory:
            measure(memory, phrase)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("corpus", type=Path)
    options.add_argument("--passages", type=int, default=100_000)
    main(**vars(options.parse_args()))
