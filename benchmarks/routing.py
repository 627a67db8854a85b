"""Routing's speed beside a `fast` search, and its precision and abstention.

    python benchmarks/routing.py TRAIN.csv TEST.csv OTHER.jsonl

The CSV files have `text` and `category`. Every second category gets a carrier, from its name and
from some training messages; messages of the rest, and OTHER's `question`s, should get none.
"""

import csv
import random
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean, median

from harness import Product, fresh_product, parser, records_in, show, timed, write_notes
from in_process import memory_of

from epigraph.carriers.carrier import Carrier, name_from
from epigraph.carriers.folders.skill_file import SKILL_FILE, write_skill
from epigraph.carriers.meanings import Meanings
from epigraph.carriers.router import Router

Messages = list[tuple[str, str]]


def messages_in(path: Path) -> Messages:
    with path.open(encoding="utf-8", newline="") as file:
        messages = [(row["text"], row["category"]) for row in csv.DictReader(file)]
    random.Random(0).shuffle(messages)
    return messages


def speed(product: Product, train: Messages, tasks: list[str], count: int) -> None:
    """Both go through the service, in turns, and each task is new to both."""
    for number, (text, category) in enumerate(train[:count]):
        carrier = Carrier(f"skill-{number}", text, f"It is about {category}. " * 20)
        (folder := product.scratch / "skills" / carrier.name).mkdir(parents=True)
        (folder / SKILL_FILE).write_bytes(write_skill(carrier))
    api = product.api
    _, importing = timed(lambda: api.skills_import(product.scratch / "skills"))
    api.ingest([write_notes(product.scratch / "notes", [{"text": t} for t, _ in train[:count]])])
    _, first = timed(lambda: api.route("Warm up."))
    works = (api.route, partial(api.search, mode="fast"))
    times = [[timed(partial(work, task))[1] * 1000 for work in works] for task in tasks]
    route, search = map(median, zip(*times, strict=True))
    show(carriers=count, import_s=importing, first_route_s=first)
    show(route_ms=route, fast_search_ms=search, ratio=route / search)


def quality(meanings: Meanings, train: Messages, test: Messages, other: list[str]) -> None:
    texts = defaultdict(list)
    for text, category in train:
        texts[category].append(text)
    covered = sorted(texts)[::2]
    for examples in (0, 5):
        carriers = (
            Carrier(name_from(c), c.replace("_", " "), c, examples=tuple(texts[c][:examples]))
            for c in covered
        )
        router = Router(meanings, carriers)
        routed = [([r.carrier.content for r in router.route(text)], c) for text, c in test]
        own = [(found, c) for found, c in routed if c in covered]
        show(
            examples=examples,
            first_is_right=fmean(found[0] == c for found, c in own if found),
            right_one_given=fmean(c in found for found, c in own),
            abstains_on_neighbours=fmean(not found for found, c in routed if c not in covered),
            abstains_on_unrelated=fmean(not router.route(text) for text in other),
        )


def main() -> None:
    options = parser(__doc__)
    for name in ("train", "test", "other"):
        options.add_argument(name, type=Path)
    options.add_argument("--carriers", type=int, default=1000)
    given = options.parse_args()
    train, test = messages_in(given.train), messages_in(given.test)
    other = [record["question"] for record in records_in(given.other)]
    with fresh_product() as product:
        speed(product, train, [text for text, _ in test[:300]], given.carriers)
        with memory_of(product) as memory:
            quality(Meanings(memory.embedding), train, test, other)


if __name__ == "__main__":
    main()
