"""Search."""

# mypy: disable-error-code="empty-body"

from pathlib import Path
from typing import Annotated, Literal

from epigraph.api import results
from epigraph.api.declaration import operation

Mode = Literal["hybrid", "fast", "rerank", "adore", "chrono_ids"]
SourceType = Literal["note", "paper", "record", "turn", "memo"]

KEEP_Z = -1.0
MIN_RESULTS = 2

ModeOption = Annotated[
    Mode,
    "fast needs no cross-encoder; rerank gives it more; adore follows leads, for questions of two "
    "steps; chrono_ids adds each hit's ID, and takes the start of an ID as a query",
]
TopK = Annotated[int, "at most this many hits, up to 1000"]
AsOf = Annotated[str | None, "answer as things stood at this ISO 8601 date or time"]
Source = Annotated[
    list[str] | None, "only this file or folder, which may be named by the end of its path"
]
Tag = Annotated[list[str] | None, "only notes with this tag, or one nested under it"]
Type = Annotated[SourceType | None, "only this kind of text"]
Since = Annotated[str | None, "only what was said from this date or time on"]
Until = Annotated[str | None, "only what was said up to this date or time"]
MinResults = Annotated[int, "at least this many hits, however weak"]
KeepZ = Annotated[float, "leave out hits whose score is below this z-score"]
Explain = Annotated[bool, "give each hit's scores"]


class SearchOperations:
    @operation(action="search")
    def search(
        self,
        query: Annotated[str, "words or a question"],
        *,
        mode: ModeOption = "hybrid",
        top_k: TopK = 10,
        as_of: AsOf = None,
        source: Source = None,
        tag: Tag = None,
        type: Type = None,
        since: Since = None,
        until: Until = None,
        min_results: MinResults = MIN_RESULTS,
        keep_z: KeepZ = KEEP_Z,
        explain: Explain = False,
        ask: Annotated[
            bool, "be adore's language model: get each prompt, and answer with tell"
        ] = False,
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
        source: Source = None,
        tag: Tag = None,
        type: Type = None,
        since: Since = None,
        until: Until = None,
        min_results: MinResults = MIN_RESULTS,
        keep_z: KeepZ = KEEP_Z,
        explain: Explain = False,
    ) -> list[results.BatchAnswer]:
        """Run many searches."""
