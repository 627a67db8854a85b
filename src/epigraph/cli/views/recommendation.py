"""Recommendations, feedback and training."""

from epigraph.api.operations.recommendation import (
    CodebookResult,
    FeedbackResult,
    RecommendResult,
    TrainingResult,
)
from epigraph.cli.views.printing import View, counts, place_of, say
from epigraph.cli.views.search import show_hit


def show_recommend(result: RecommendResult) -> None:
    for rank, hit in enumerate(result["hits"], 1):
        show_hit(rank, hit)
    say(result["budget"]["explanation"] if result["hits"] else "Nothing found.", "dim")


def show_feedback(result: FeedbackResult) -> None:
    for mark in result["marks"]:
        query = f" for “{mark['query']}”" if mark["query"] else ""
        say(f"{'Useful' if mark['useful'] else 'Not useful'}{query}: {place_of(mark['hit'])}")
    if not result["marks"]:
        say(f"Marks taken back: {result['withdrawn']:,}")


def show_training(result: TrainingResult) -> None:
    say(f"Trained on {result['device']}: {counts(result, 'users', 'items', 'interactions')}")
    if tested := result["held_out"]:
        say(
            f"Recall at 10 on {tested['cases']:,} held-out items: {tested['trained']:.3f} trained, "
            f"{tested['untrained']:.3f} untrained"
        )
    say(result["reason"], "dim")
    if result["served"]:
        say("`epigraph recommend` now uses this model for what to read next.", "bold")
    else:
        say("This model is not served. `epigraph recommend` works as before.", "yellow")


def show_codebook(result: CodebookResult) -> None:
    say(f"Codebooks, version {result['version']}: codes in each {result['codes']}")


VIEWS: dict[str, View] = {
    "recommend": show_recommend,
    "feedback": show_feedback,
    "train_recommender": show_training,
    "train_codebooks": show_codebook,
}
