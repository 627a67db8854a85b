"""How costs grow, on notes made from the records of corpora (one note a record, seeded).

ingest    1,000 notes against 10,000; when keywords work; and a save under `watch`
shift     500 notes against 5,000; and `remember` at about 10,000 triples against the largest
"""

import random
import signal
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import Any

from harness import Product, fresh_product, parser, records_in, show, timed, write_notes

Records = list[dict[str, Any]]
SMALL_GRAPH, LARGE_GRAPH = 10_000, 1_000_000


def ingest(records: Records) -> None:
    seconds = {}
    for count in (1_000, 10_000):
        with fresh_product() as product:
            vault = write_notes(product.scratch / "vault", records[:count])
            started, first_hit, all_read = time.perf_counter(), None, None
            job = product.api.start("ingest", {"paths": [vault]})
            while (job := product.api.wait(job["id"], 0.1))["state"] == "running":
                elapsed = time.perf_counter() - started
                if (
                    not first_hit
                    and product.api.search(records[0]["text"][:80], mode="fast")["hits"]
                ):
                    first_hit = elapsed
                if not all_read and job["progress"].startswith("Embedding"):
                    all_read = elapsed
            seconds[count] = time.perf_counter() - started
            show(
                notes=job["result"]["added"],
                seconds=seconds[count],
                first_hit_share=first_hit / seconds[count],
                all_keywords_share=all_read / seconds[count],
                slowest_save_seconds=slowest_save(product, vault),
            )
    show(ten_times_the_notes=seconds[10_000] / seconds[1_000])


def slowest_save(product: Product, vault: Path) -> float:
    def save_and_find(word: str) -> None:
        (vault / "saved.md").write_text(f"The word of the day is {word}.")
        while not any(word in h["text"] for h in product.api.search(word, mode="fast")["hits"]):
            time.sleep(0.05)

    command = product.command("watch", vault, "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        watcher.stdout.readline()
        slowest = max(timed(lambda n=n: save_and_find(f"zyx{n}q"))[1] for n in range(5))
        watcher.send_signal(signal.SIGINT)
    return slowest


def shift(records: Records) -> None:
    seconds = {}
    with fresh_product() as small, fresh_product() as middle, fresh_product() as large:
        for product, count in ((middle, 500), (large, 5_000)):
            vault = write_notes(product.scratch / "vault", records[:count])
            result, seconds[count] = product.run("shift", vault)
            show(notes=count, claims=result["claims"], seconds=seconds[count])
        show(ten_times_the_claims=seconds[5_000] / seconds[500])
        grow(small, records, SMALL_GRAPH, step=5, start=0)
        grow(large, records, LARGE_GRAPH, step=500, start=5_000)
        remember(small, large, [record["title"] for record in records[-45:]])


def grow(product: Product, records: Records, triples: int, step: int, start: int) -> None:
    while product.api.status()["triples"] < triples and start < len(records):
        folder = write_notes(product.scratch / f"more{start}", records[start : start + step])
        product.api.shift(folder)
        start += step


def remember(small: Product, large: Product, sentences: list[str]) -> None:
    """The two take turns, so that noise falls on both. The first few calls warm them up."""
    times: dict[Product, list[float]] = {small: [], large: []}
    for sentence in sentences:
        for product, taken in times.items():
            taken.append(timed(lambda p=product, s=sentence: p.api.remember(s, scope="global"))[1])
    medians = {product: median(taken[5:]) for product, taken in times.items()}
    for product, seconds in medians.items():
        show(triples=product.api.status()["triples"], remember_ms=1000 * seconds)
    show(remember_ratio=medians[large] / medians[small])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("what", choices=["ingest", "shift"])
    arguments.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS.jsonl")
    given = arguments.parse_args()
    records = [record for corpus in given.corpora for record in records_in(corpus)]
    random.Random(0).shuffle(records)
    {"ingest": ingest, "shift": shift}[given.what](records)


if __name__ == "__main__":
    main()
