"""Has a language model confirm or reject a conflict that the detector found."""

from dataclasses import replace

from pydantic import BaseModel

from epigraph.claims.detector.pairs import Judgement, Pair, Side
from epigraph.models.language.asking import ask, one_line
from epigraph.models.language.protocol import LanguageModel

_MAX_TOKENS = 200
_LONGEST_REASON = 400  # characters


class _Opinion(BaseModel):
    reason: str
    conflict: bool


def review(pair: Pair, judgement: Judgement, model: LanguageModel) -> Judgement | None:
    """Return the judgement with the model's reason, or "none" if the model sees no conflict.

    None means that the reply was unusable. The model cannot raise a finding, nor decide between
    a contradiction and an update: that rests on dates, which the detector has read. It is not
    told what the detector thought, since models agree with what they are told.
    """
    if judgement.verdict in ("none", "undecided"):
        return judgement
    material = {"claims": [_shown(side) for side in pair.ordered]}
    opinion = ask(model, "review_conflict", material, _Opinion, _MAX_TOKENS)
    if opinion is None or not 0 < len(reason := one_line(opinion.reason)) <= _LONGEST_REASON:
        return None
    if opinion.conflict:
        return replace(judgement, reason=reason)
    return Judgement("none", 0.0, reason)


def _shown(side: Side) -> dict[str, str]:
    fields = {
        "title": side.title,
        "heading": side.heading,
        "text": side.text,
        "meaning": side.statement if side.statement != side.text else "",
    }
    return {name: value for name, value in fields.items() if value}
