"""Ingest: scout, after which keywords find everything, then the vectors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from epigraph.api.errors import ModelUnavailable, Refused
from epigraph.api.results import IngestResult
from epigraph.kg.change import Principal
from epigraph.nightshift.scout.stage import Scout
from epigraph.retrieval.entries import Collection
from epigraph.retrieval.memory import Memory


@contextmanager
def reporting_failure(failed: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except (ModelUnavailable, Refused) as error:
        failed.append(f"{what} failed; the next run goes on from there. {error}")


def ingest(memory: Memory, principal: Principal, paths: Sequence[Path]) -> IngestResult:
    memory.shelf.retry()
    with memory.pipeline.held():
        result = Scout(memory, principal, paths).run()
        if result["added"] or result["updated"] or result["retired"]:
            memory.embedding.choose()
    unread = memory.indexes.passages.unreadable
    with reporting_failure(result["failed"], "Embedding passages"):
        memory.embedding.fill(Collection.PASSAGES)
    result["unchecked"] += memory.embedding.unread(before=unread)
    return result
