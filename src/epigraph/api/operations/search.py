"""Search."""

# mypy: disable-error-code="empty-body"

from pathlib import Path
from typing import Annotated, Literal

from epigraph.api import results
from epigraph.api.declaration import operation

Mode = Literal["hybrid", "fast", "rerank"]
ModeOption = Annotated[
    Mode, "fast fuses keywords and vectors; hybrid adds the cross-encoder; rerank gives it more"
]
TopK = Annotated[int, "how many hits, at most 1000"]
AsOf = Annotated[str | None, "answer as things stood at this ISO 8601 date or time"]


class SearchOperations:
    @operation(action="search")
    def search(
        self,
        query: Annotated[str, "words or a question"],
        *,
        mode: ModeOption = "hybrid",
        top_k: TopK = 10,
        as_of: AsOf = None,
    ) -> results.SearchResult:
        """Find passages and remembered claims."""

    @operation(action=None, command="search")
    def search_batch(
        self,
        batch: Annotated[Path, 'run each line {"id", "text"} of this JSON Lines file'],
        *,
        mode: ModeOption = "hybrid",
        top_k: TopK = 10,
        as_of: AsOf = None,
    ) -> list[results.BatchAnswer]:
        """Run many searches."""
