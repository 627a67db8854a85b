"""The absolute signal: how likely each hit is to be relevant, and that any is.

It was calibrated on the default models, so it says nothing of others.
"""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from epigraph.kg.vocabulary import EG
from epigraph.retrieval.ranking import weights
from epigraph.retrieval.ranking.pool import Scores
from epigraph.retrieval.ranking.signals import Signals
from epigraph.retrieval.ranking.stages import Ranking

# Shares and maxima are taken over this many, so that they do not depend on the mode's depth.
_HEAD = 10


@dataclass(frozen=True)
class Relevance:
    of_any: float
    of_each: Scores  # given that any is
    # What a needless hit costs: its characters, or nothing for a topic, which asks for breadth.
    cost: float


def relevance_of(ranking: Ranking) -> Relevance | None:
    """None if a model could not read one of the best hits, which may then be the relevant one."""
    each, whole = hit_signals(ranking), answer_signals(ranking)
    if any(np.isnan(values).any() for values in whole.values()):
        return None
    stage = "fast" if ranking.logits is None else "reranked"
    of_each = np.nan_to_num(weights.probability(f"{stage} hit", each), nan=1)
    length = fmean(len(node[EG.text]) for node in ranking.nodes[:_HEAD])
    cost = length * (1 - ranking.pool.question.brevity) ** 2
    of_any = float(weights.probability(f"{stage} answer", whole))
    return Relevance(of_any if ranking.pool.question.keywords else 0, of_each, cost)


def hit_signals(ranking: Ranking) -> Signals:
    pool, rows = ranking.pool, ranking.rows
    share, turns, brevity = _shares(ranking.scores), pool.turns[rows] * 1.0, pool.question.brevity
    # A whole question may need a second passage: one that the best leads to, or that has the rest.
    second = (1 - brevity) * (1 - turns)
    signals = {
        "share": share,
        "share in the first stage": _shares(ranking.first),
        "behind the best": ranking.scores - ranking.scores[0],
        "brief": np.full(len(rows), brevity),
        "share in a brief query": share * brevity,
        "turn": turns,
        "share among turns": share * turns,
        "link": second * ranking.parts["link"],
        "title": second * ranking.parts["title"],
        "date": ranking.parts["date"],
        "the rest": second * 3 * pool.coverage_beyond(rows[0])[rows],
        **_absolute(ranking),
    }
    if "logit" in signals:
        signals["best logit"] = np.full(len(rows), (1 - brevity) * signals["logit"][:_HEAD].max())
    return signals


def _shares(scores: Scores) -> Scores:
    """The logarithm of each one's share."""
    return np.asarray(scores - np.logaddexp.reduce(scores[:_HEAD]))


def answer_signals(ranking: Ranking) -> Signals:
    best = {name: np.asarray(values[:_HEAD].max()) for name, values in _absolute(ranking).items()}
    question = ranking.pool.question
    return {
        **best,
        "brief": np.asarray(question.brevity),
        "coverage of a brief query": best["coverage"] * question.brevity,
        "date": np.asarray(ranking.parts["date"][:_HEAD].max()),
        "turns": np.asarray(ranking.pool.turns[ranking.rows[:_HEAD]].mean()),
    }


def _absolute(ranking: Ranking) -> Signals:
    pool, rows = ranking.pool, ranking.rows
    signals = {"cosine": 10 * pool.best_cosines[rows], "coverage": 3 * pool.coverage[rows]}
    return signals if ranking.logits is None else {**signals, "logit": ranking.logits / 3}
