"""Search sets, each open in a workspace of its own, and split into a fitted and a held-out half."""

import argparse
import csv
import json
import math
import shelve
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from epigraph.api.settings import Settings
from epigraph.kg.change import Principal
from epigraph.kg.terms import digest
from epigraph.models.shelf import Shelf
from epigraph.nightshift.ingest import ingest
from epigraph.reasoning.hermit.client import Hermit
from epigraph.retrieval.memory import Memory

VAULT_QUESTIONS = Path(__file__).with_name("obsidian_help_questions.tsv")


@dataclass(frozen=True)
class Query:
    text: str
    gains: dict[str, int]
    fitted: bool


@dataclass(frozen=True)
class SearchSet:
    """Numbered folders, such as several conversations, make one `family`."""

    family: str
    memory: Memory
    queries: list[Query]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("scratch", type=Path, help="keeps workspaces and scores between runs")
    arguments.add_argument("sets", type=Path, nargs="+", help="folders with corpus.jsonl; a vault")
    return arguments


@contextmanager
def opened(arguments: argparse.Namespace) -> Iterator[list[SearchSet]]:
    with ExitStack() as stack:
        arguments.scratch.mkdir(exist_ok=True)
        shelf, sets = Shelf(Settings()), []
        hermit = stack.enter_context(closing(Hermit(900, 2048)))
        _remember_scores(shelf, stack.enter_context(shelve.open(arguments.scratch / "scores")))
        for folder in map(Path.resolve, arguments.sets):
            family = folder.parent.name if folder.name.isdigit() else folder.name
            workspace = arguments.scratch / (family + folder.name.removeprefix(family))
            workspace.mkdir(exist_ok=True)
            memory = stack.enter_context(closing(Memory(workspace, shelf, hermit)))
            has_corpus = (corpus := folder / "corpus.jsonl").exists()
            ingest(memory, Principal(), [corpus if has_corpus else folder])
            sets.append(SearchSet(family, memory, _queries(folder) if has_corpus else _on_notes()))
        yield sets


def _queries(folder: Path) -> list[Query]:
    """Every other query is fitted on; of a family, every other folder."""
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for query, record, gain in _rows(folder / "qrels.tsv"):
        gains[query][record] = int(gain)
    lines = (folder / "queries.jsonl").read_text(encoding="utf-8").strip().split("\n")
    return [
        Query(q["text"], gains[q["id"]], int(folder.name if folder.name.isdigit() else n) % 2 == 0)
        for n, q in enumerate(map(json.loads, lines))
    ]


def _on_notes() -> list[Query]:
    return [
        Query(text, dict.fromkeys(notes.split("|"), 1), n % 2 == 0)
        for n, (text, notes) in enumerate(_rows(VAULT_QUESTIONS))
    ]


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def _remember_scores(shelf: Shelf, known: shelve.Shelf[float]) -> None:
    """A pair's score does not depend on its batch, so it need be computed only once."""
    reranker = shelf.reranker()
    score = reranker.score

    def remembered(query: str, texts: Sequence[str]) -> np.ndarray:
        keys = [digest(reranker.identity, query, text) for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if new:
            known.update(zip(new, score(query, list(new.values())).tolist(), strict=True))
        return np.array([known[key] for key in keys], np.float32)

    reranker.score = remembered


def label(record: str | None, path: str) -> str:
    """What the judgments name: a record, or a note."""
    return record or Path(path).stem


def figures(labels: Sequence[str], gains: Mapping[str, int]) -> dict[str, float]:
    def discounted(values: list[int]) -> float:
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(values[:10]))

    ranked = list(dict.fromkeys(labels[:10]))
    ideal = discounted(sorted(gains.values(), reverse=True))
    return {
        "recall@5": len(gains.keys() & ranked[:5]) / len(gains),
        "recall@10": len(gains.keys() & ranked) / len(gains),
        "ndcg@10": discounted([gains.get(each, 0) for each in ranked]) / ideal,
        "hits": len(labels[:10]),
    }
