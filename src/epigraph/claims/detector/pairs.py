"""What the detector is given, and what it answers."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class Side:
    """A claim as the note words it, in the form that stands alone, and where it was found.

    `time` is when it was said, and is aware. A file's modification time does not count.
    """

    text: str
    statement: str
    title: str = ""
    heading: str = ""
    time: datetime | None = None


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
    """What two claims are to each other.

    `score` is the chance that they conflict, above one half exactly for a contradiction or an
    update. `spans` holds the words of `a.text` and of `b.text` that clash, or the whole texts where
    nothing narrower is known. `later` names the side that holds now, for an update only.
    """

    verdict: Literal["contradiction", "update", "none", "undecided"]
    score: float
    reason: str
    spans: tuple[str, str] = ("", "")
    later: Literal["a", "b"] | None = None
