"""Says what was spent on a recommendation. The pauses are numbers, so there is no rationale."""

from epigraph.api.operations.recommendation import Budget
from epigraph.recommendation.history import History
from epigraph.recommendation.pausing import SHARE_OF_OVERLAP
from epigraph.recommendation.training.model import Trained
from epigraph.recommendation.untrained import Ranking


def untrained_budget(history: History, ranking: Ranking) -> Budget:
    toward = "the nearest notes and the reading history" if history.keys else "the nearest notes"
    return {
        "model": None,
        "pause_steps": len(ranking.turns),
        "turns": [round(turn, 1) for turn in ranking.turns],
        "history": len(history.keys),
        "candidates": ranking.candidates,
        "explanation": (
            f"Silent pause steps: {len(ranking.turns)}, turning {sum(ranking.turns):.0f}° toward "
            f"{toward}. Candidates: {ranking.candidates:,}, scored by cosine "
            f"({1 - SHARE_OF_OVERLAP:.0%}) and shared codes ({SHARE_OF_OVERLAP:.0%})."
        ),
    }


def trained_budget(trained: Trained, history: History, ranking: Ranking) -> Budget:
    return {
        "model": trained.iri.value,
        "pause_steps": trained.pause_tokens,
        "turns": [round(turn, 1) for turn in ranking.turns],
        "history": len(history.keys),
        "candidates": ranking.candidates,
        "explanation": (
            f"The trained model read the history, then its silent pause tokens: "
            f"{trained.pause_tokens}. Candidates: {ranking.candidates:,}, scored by how likely "
            "each is to come next."
        ),
    }
