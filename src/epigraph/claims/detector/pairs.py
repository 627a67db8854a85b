"""What the detector is given, and what it answers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Side:
    """A claim as the note words it, in the form that stands alone, and where it was found."""

    text: str
    statement: str
    title: str = ""
    heading: str = ""


@dataclass(frozen=True, slots=True)
class Pair:
    """Two claims, and the cosine of their statements' embeddings."""

    a: Side
    b: Side
    cosine: float

    @property
    def ordered(self) -> tuple[Side, Side]:
        """The longer statement first, whichever was given as `a`."""
        a, b = ((len(side.statement), side.statement) for side in (self.a, self.b))
        return (self.a, self.b) if a >= b else (self.b, self.a)


@dataclass(frozen=True, slots=True)
class Judgement:
    """`score` ranks pairs from 0 to 1; it is above one half exactly for a contradiction."""

    verdict: Literal["contradiction", "none", "undecided"]
    score: float
    reason: str
