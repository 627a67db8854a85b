"""Ingest: scout, after which keywords find everything, then the vectors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from epigraph.api.errors import ModelUnavailable, Refused
from epigraph.api.progress import report
from epigraph.api.results import IngestResult
from epigraph.kg.change import Principal
from epigraph.nightshift.scout.stage import Scout
from epigraph.retrieval.entries import Collection
from epigraph.retrieval.memory import Memory


@contextmanager
def pipeline(memory: Memory) -> Iterator[None]:
    """Wait, and stay cancellable, until no other ingest or shift is changing the graph."""
    while not memory.pipeline.acquire(timeout=0.2):
        report("Waiting for another job")
    try:
        yield
    finally:
        memory.pipeline.release()


@contextmanager
def reporting_failure(failed: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except (ModelUnavailable, Refused) as error:
        failed.append(f"{what} failed; the next run goes on from there. {error}")


def ingest(memory: Memory, principal: Principal, paths: Sequence[Path]) -> IngestResult:
    memory.shelf.retry()
    with pipeline(memory):
        result = Scout(memory, principal, paths).run()
    if result["added"] or result["updated"] or result["retired"]:
        memory.embedding.choose()
    with reporting_failure(result["failed"], "Embedding passages"):
        memory.embedding.fill(Collection.PASSAGES)
    result["unchecked"] += memory.embedding.unread()
    return result
