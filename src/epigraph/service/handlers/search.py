import time
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from epigraph.api.errors import UsageError
from epigraph.api.operations.search import Mode
from epigraph.api.progress import report
from epigraph.api.results import BatchAnswer, SearchResult
from epigraph.kg.change import Change
from epigraph.kg.vocabulary import EG
from epigraph.service.callers import Call
from epigraph.service.inputs import check_top_k, rows_in, time_in
from epigraph.sources.text import clean

__all__ = ["search", "search_batch"]

MAX_QUERY_CHARACTERS = 20_000


class Question(BaseModel):
    id: str | int = Field(validation_alias=AliasChoices("id", "_id"))
    text: str = Field(pattern=r"\S", max_length=MAX_QUERY_CHARACTERS)


def search(call: Call, query: str, mode: Mode, top_k: int, as_of: str | None) -> SearchResult:
    started = time.perf_counter()
    check_top_k(top_k)
    if not (query := clean(query).strip()) or len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"Give a query of 1 to {MAX_QUERY_CHARACTERS:,} characters.")
    change, project = Change(EG.Search, call.principal), call.caller.project
    until = time_in(as_of) if as_of else None
    answer = call.memory.searcher.search(query, mode, top_k, project, until)
    call.memory.search_log.record(change, query, mode, project, answer)
    return {
        "id": change.activity.value,
        "hits": answer.hits,
        "ms": round(1000 * (time.perf_counter() - started), 2),
        "scored_by": answer.scored_by,
        "notes": answer.notes,
    }


def search_batch(
    call: Call, batch: Path, mode: Mode, top_k: int, as_of: str | None
) -> list[BatchAnswer]:
    answers: list[BatchAnswer] = []
    for question in (questions := rows_in(batch, Question)):
        report("Searching", len(answers), len(questions))
        found = search(call, question.text, mode, top_k, as_of)
        answers.append(
            {"id": question.id, "hits": found["hits"], "ms": found["ms"], "notes": found["notes"]}
        )
    return answers
