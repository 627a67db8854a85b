"""Decides whether two claims contradict: by their words first, then by the NLI model."""

import math
from collections.abc import Sequence

from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.pairs import Judgement, Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS, worth_judging
from epigraph.claims.detector.wording import wording_of
from epigraph.models.nli import CONTRADICTION, Nli
from epigraph.sources.language import is_english

__all__ = ["MIN_COSINE", "NEIGHBOURS", "Judgement", "Pair", "Side", "judge", "worth_judging"]

# The log-odds of contradiction that the model must reach. It is easily sure of itself on claims
# that look alike, and hardly ever on a long text that bears on a claim in other words.
_BAR = 4.2
_BAR_WITH_ONLY_A_CLASH = 1.0
_BAR_WHEN_LOOSE = -2.0
_FORWARD_WEIGHT = 0.7  # of the reading with the longer claim as the premise
_SUREST = 8.0  # log-odds; the model's readings differ only by noise beyond it
_SCORE_SPREAD = 2.0

_NOT_ENGLISH = Judgement("undecided", 0.0, "The model reads only English, so this was not checked.")


def judge(pairs: Sequence[Pair], nli: Nli) -> list[Judgement]:
    """Return one judgement for each pair, in order. Swapping `a` and `b` changes nothing."""
    judgements: dict[int, Judgement] = {}
    texts = [(long.statement, short.statement) for long, short in (pair.ordered for pair in pairs)]
    unsettled: dict[int, Comparison] = {}
    for index, (long, short) in enumerate(texts):
        if not (is_english(long) and is_english(short)):
            judgements[index] = _NOT_ENGLISH
            continue
        comparison = Comparison(wording_of(long), wording_of(short))
        if reason := comparison.why_compatible():
            judgements[index] = Judgement("none", 0.0, reason)
        else:
            unsettled[index] = comparison

    forward = _log_odds(nli, {index: texts[index] for index in unsettled})
    # A short claim cannot speak against all of a long text, so a loose pair is read one way only.
    # Nor is the second reading paid for where it could not lift the mean over the bar.
    backward = _log_odds(
        nli,
        {
            index: (texts[index][1], texts[index][0])
            for index, comparison in unsettled.items()
            if not comparison.is_loose and _blend(forward[index], _SUREST) > _bar(comparison)
        },
    )
    for index, comparison in unsettled.items():
        reading = _blend(forward[index], backward.get(index, forward[index]))
        judgements[index] = _judgement(reading - _bar(comparison), comparison)
    return [judgements[index] for index in range(len(pairs))]


def _log_odds(nli: Nli, questions: dict[int, tuple[str, str]]) -> dict[int, float]:
    if not questions:
        return {}
    least = 1 / (1 + math.exp(_SUREST))
    chances = nli.classify(list(questions.values()))[:, CONTRADICTION].clip(least, 1 - least)
    return {i: math.log(p / (1 - p)) for i, p in zip(questions, chances.tolist(), strict=True)}


def _blend(forward: float, backward: float) -> float:
    return _FORWARD_WEIGHT * forward + (1 - _FORWARD_WEIGHT) * backward


def _bar(comparison: Comparison) -> float:
    if comparison.is_loose:
        return _BAR_WHEN_LOOSE
    return _BAR_WITH_ONLY_A_CLASH if comparison.differs_only_in_clash else _BAR


def _judgement(margin: float, comparison: Comparison) -> Judgement:
    score = 1 / (1 + math.exp(-margin / _SCORE_SPREAD))
    if score <= 0.5:
        return Judgement("none", score, "The model finds no clear conflict.")
    if comparison.clash:
        return Judgement("contradiction", score, comparison.clash.reason)
    return Judgement(
        "contradiction", score, "No word clashes, but the model reads them as opposed."
    )
