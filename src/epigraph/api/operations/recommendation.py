"""Feedback and recommendations."""

# mypy: disable-error-code="empty-body"

from pathlib import Path
from typing import Annotated, Literal, TypedDict

from epigraph.api.declaration import operation
from epigraph.api.results import Hit

Basis = Literal["words", "note", "history", "newest"]


class Recommendation(Hit):
    """The passage that stands for a note. A trained model gives no `cosine` and no `overlap`."""

    chrono_id: str
    cosine: float | None
    overlap: float | None


class Budget(TypedDict):
    """`turns` says by how many degrees each pause step moved the target."""

    model: str | None
    pause_steps: int
    turns: list[float]
    history: int
    candidates: int
    explanation: str


class RecommendResult(TypedDict):
    id: str
    basis: Basis
    hits: list[Recommendation]
    budget: Budget
    ms: float
    notes: list[str]


class GivenMark(TypedDict):
    id: str
    useful: bool
    query: str | None
    hit: Hit


class FeedbackResult(TypedDict):
    marks: list[GivenMark]
    withdrawn: int


class HeldOut(TypedDict):
    """Recall at 10 of each method."""

    cases: int
    trained: float
    untrained: float


class TrainingResult(TypedDict):
    id: str
    served: bool
    reason: str
    users: int
    items: int
    interactions: int
    pause_tokens: int
    device: str
    held_out: HeldOut | None
    unchecked: list[str]


class CodebookResult(TypedDict):
    id: str
    version: int
    codes: int
    embedder: str
    notes: list[str]


class RecommendationOperations:
    @operation(action="recommend")
    def recommend(
        self,
        query: Annotated[
            str | None, "words, or the path or id of a note; leave it out for what to read next"
        ] = None,
        *,
        top_k: Annotated[int, "how many notes, at most 1000"] = 10,
        pause_steps: Annotated[
            int | None, "how often to refine, from 0 to 16; by default 2"
        ] = None,
        user: Annotated[
            str | None, "use this user's history, from the interactions trained on"
        ] = None,
        untrained: Annotated[bool, "do not use the trained model"] = False,
    ) -> RecommendResult:
        """Suggest notes: on some words, related to a note, or to read next."""

    @operation(action="feedback")
    def feedback(
        self,
        node_id: Annotated[list[str], "the id of a hit, or a note as PATH or PATH:LINE"],
        *,
        not_useful: Annotated[bool, "it did not help"] = False,
        search: Annotated[
            str | None,
            "the id of the search that found it; by default your latest of the past hour",
        ] = None,
        undo: Annotated[bool, "take back your marks on it"] = False,
    ) -> FeedbackResult:
        """Mark hits or notes as useful, or not. The marks are your reading history."""

    @operation(
        action="train_recommender", command="train recommender", passes=lambda done: done["served"]
    )
    def train_recommender(
        self,
        *,
        interactions: Annotated[
            Path | None, "a CSV or JSON Lines file of user, item and time, in place of the feedback"
        ] = None,
        columns: Annotated[str | None, "the file's own names for those, as USER,ITEM,TIME"] = None,
        pause_tokens: Annotated[int, "how many to learn, from 0 to 16"] = 2,
        seed: Annotated[int, "for the random choices"] = 0,
    ) -> TrainingResult:
        """Learn what is read next, and serve the model if it beats the untrained method."""

    @operation(action=None, command="train codebooks")
    def train_codebooks(self) -> CodebookResult:
        """Fit the codebooks of the semantic IDs again. Every passage gets new codes."""
