"""`fast` at 1,000 and at 100,000 passages, and the approximate index's recall against a scan.

The passages are one or two sentences of the given sets; the queries are the sets' own.
"""

import json
import random
import re
import time
from contextlib import closing
from statistics import fmean, median

from sets import parser

from epigraph import Workspace
from epigraph.api.settings import Settings
from epigraph.models.shelf import Shelf
from epigraph.reasoning.hermit.client import Hermit
from epigraph.retrieval.entries import GLOBAL
from epigraph.retrieval.inquiry import POOL
from epigraph.retrieval.memory import Memory

SIZES = (1000, 100_000)
QUERIES = 300


def texts_of(folders, name: str) -> list[str]:
    files = (folder / name for folder in folders)
    lines = (line for file in files for line in file.read_text("utf-8").strip().split("\n"))
    return [json.loads(line)["text"] for line in lines]


def write_lines(path, texts) -> None:
    rows = (json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    path.write_text("".join(rows), encoding="utf-8")


def recall_against_a_scan(folder, queries: list[str]) -> dict[str, float]:
    with closing(Memory(folder, Shelf(Settings()), Hermit(900, 1024))) as memory:
        passages, found, seconds = memory.indexes.passages, {}, {}
        passages.index()
        vectors = memory.embedding.model().embed(queries)
        for way in ("approximate", "exact"):
            started = time.perf_counter()
            found[way] = [[m[0] for m, _ in passages.search(v, POOL, GLOBAL)] for v in vectors]
            seconds[f"{way}_ms"] = 1000 * (time.perf_counter() - started) / len(vectors)
            passages.approximate = None
    pairs = list(zip(*found.values(), strict=True))
    recalls = {
        f"recall@{k}": fmean(len({*a[:k]} & {*b[:k]}) / k for a, b in pairs) for k in (10, POOL)
    }
    return recalls | seconds


def main(scratch, folders) -> None:
    shuffled = random.Random(0)
    split = (re.split(r"(?<=[.?]) (?=[A-Z])", text) for text in texts_of(folders, "corpus.jsonl"))
    sentences = [sentence[:900] for each in split for sentence in each]
    passages = sorted(
        {*sentences, *map(" ".join, zip(sentences[::4], sentences[1::4], strict=False))}
    )
    passages = shuffled.sample([each for each in passages if 20 < len(each) < 1000], SIZES[-1])
    queries = shuffled.sample(texts_of(folders, "queries.jsonl"), QUERIES)
    scratch.mkdir(exist_ok=True)
    write_lines(batch := scratch / "queries.jsonl", queries)
    for size in SIZES:
        write_lines(corpus := scratch / f"{size}.jsonl", passages[:size])
        workspace = Workspace.open(scratch / str(size))
        try:
            workspace.ingest([corpus])
            times = [answer["ms"] for answer in workspace.search_batch(batch, mode="fast")]
        finally:
            workspace.stop()
        print(json.dumps({"passages": size, "fast_ms_p50": median(times)}), flush=True)
    print(json.dumps(recall_against_a_scan(workspace.folder, queries)))


if __name__ == "__main__":
    arguments = parser(__doc__).parse_args()
    main(arguments.scratch.resolve(), arguments.sets)
