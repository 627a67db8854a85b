"""Judges pairs of claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from epigraph.models.nli import Nli
from epigraph.sources.language import is_english

NEIGHBOURS = 8
MIN_COSINE = 0.55


@dataclass(frozen=True, slots=True)
class Side:
    text: str
    statement: str
    title: str = ""
    heading: str = ""


@dataclass(frozen=True, slots=True)
class Pair:
    a: Side
    b: Side
    cosine: float


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Literal["contradiction", "none", "undecided"]
    score: float
    reason: str


def worth_judging(pair: Pair) -> bool:
    return pair.cosine >= 0.85 and pair.a.statement != pair.b.statement


def judge(pairs: Sequence[Pair], nli: Nli) -> list[Judgement]:
    if not pairs:
        return []
    forward = nli.classify([(pair.a.statement, pair.b.statement) for pair in pairs])
    backward = nli.classify([(pair.b.statement, pair.a.statement) for pair in pairs])
    judgements = []
    for pair, there, back in zip(pairs, forward, backward, strict=True):
        score = float(min(there[0], back[0]))
        if not (is_english(pair.a.text) and is_english(pair.b.text)):
            judgements.append(Judgement("undecided", 0.0, "Only English can be checked."))
        elif score >= 0.9:
            judgements.append(Judgement("contradiction", score, "The model reads them as opposed."))
        else:
            judgements.append(Judgement("none", score, "Both can be true."))
    return judgements
