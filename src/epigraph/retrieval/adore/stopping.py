"""TASR: three signs, needing no training, that another round would add nothing."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import Literal

Reason = Literal["answer_repeat", "coverage_saturation", "max_rounds"]

# Evidence is saturated when a round adds no more than this share to it.
SATURATED = 0.1


@dataclass
class Stopper:
    """
    >>> stopper = Stopper(max_rounds=5)
    >>> [stopper.update(*each) for each in [("Paris", {"a"}), ("Lyon", {"b"}), ("Lyon", {"c"})]]
    [None, None, 'answer_repeat']
    """

    max_rounds: int
    _answers: list[Hashable] = field(default_factory=list)
    _covered: set[str] = field(default_factory=set)

    def update(self, answer: Hashable, evidence: Collection[str]) -> Reason | None:
        """Take a round's answer (falsy for none) and its relevant passages; say why to stop."""
        earlier, new = self._answers[-1:], set(evidence) - self._covered
        self._answers.append(answer)
        self._covered |= new
        if answer and [answer] == earlier:
            return "answer_repeat"
        if earlier and len(new) <= SATURATED * len(self._covered):
            return "coverage_saturation"
        return "max_rounds" if len(self._answers) >= self.max_rounds else None
