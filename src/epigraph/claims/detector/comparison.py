"""How two claims relate in their words alone: what they share, and why both might be true."""

from dataclasses import dataclass

from epigraph.claims.detector.english import stem
from epigraph.claims.detector.quantities import unmatched
from epigraph.claims.detector.signals import Clash, Signal, clash_between
from epigraph.claims.detector.wording import Wording

_LONG = 10  # topics
_LOOSE_OVERLAP = 0.6
_TWIN_OVERLAP = 0.7
# Saying "supports Linux" leaves room for "supports macOS", as "runs on port 80" does not.
_ADDITIVE_VERBS = frozenset(
    map(stem, ("support", "include", "offer", "provide", "contain", "let", "like", "love", "enjoy"))
)


@dataclass(frozen=True, slots=True)
class Comparison:
    a: Wording
    b: Wording
    clash: Clash | None

    @classmethod
    def of(cls, a: Wording, b: Wording) -> "Comparison":
        return cls(a, b, clash_between(a, b))

    @property
    def is_loose(self) -> bool:
        """One is long and shares few words with the other, like evidence beside a claim."""
        fewer, more = sorted((len(self.a.topics), len(self.b.topics)))
        return more >= _LONG and len(self.a.topics & self.b.topics) < _LOOSE_OVERLAP * fewer

    @property
    def differs_only_in_clash(self) -> bool:
        if self.clash is None:
            return False
        clashing = set(map(stem, self.clash.words))
        a, b = self.a.topics - clashing, self.b.topics - clashing
        return len(a & b) >= _TWIN_OVERLAP * len(a | b)

    def why_compatible(self) -> str | None:
        """A reason why both can hold, whatever the model says.

        The model was trained on captions of one scene, so it takes any two different things
        for a contradiction. These are the differences that are not.
        """
        if self._have_different_subjects():
            return "They are about different things."
        if self.is_loose:
            return None
        if self._give_the_same_figures():
            return "Their figures agree."
        if self._cover_different_cases():
            return "They apply to different cases."
        if (self.a.is_incident or self.b.is_incident) and not self._clash_is(Signal.NEGATION):
            return "They need not describe the same occasion."
        if self.clash is None and self._add_to_one_list():
            return "One adds to what the other says."
        return None

    def _clash_is(self, signal: Signal) -> bool:
        return self.clash is not None and self.clash.signal is signal

    def _have_different_subjects(self) -> bool:
        a, b = self.a, self.b
        only_a, only_b = b.lacks(a.subject), a.lacks(b.subject)
        if not (only_a and only_b):
            return False
        if a.predicate == b.predicate and a.predicate[:2] in (("is", "the"), ("was", "the")):
            return False  # rivals for one role: "Ada is the owner" and "Ben is the owner"
        if self.is_loose:
            return only_a == a.subject and only_b == b.subject
        return True

    def _give_the_same_figures(self) -> bool:
        a, b = self.a, self.b
        return (
            self.clash is None
            and a.topics == b.topics
            and not unmatched(a.quantities, b.quantities)
            and not unmatched(b.quantities, a.quantities)
            and bool(a.quantities)
        )

    def _cover_different_cases(self) -> bool:
        """Whether something besides the clash tells the two apart: a name, a case or a date."""
        a, b = self.a, self.b
        if b.lacks(a.condition) and a.lacks(b.condition):
            return True
        if self.clash and b.lacks(a.names) and a.lacks(b.names):
            return True
        if not self._clash_is(Signal.NUMBER):
            return False
        figures = unmatched(a.quantities, b.quantities), unmatched(b.quantities, a.quantities)
        date_and_figure = all({q.is_date for q in own} == {True, False} for own in figures)
        return date_and_figure or bool(b.lacks(a.cases) and a.lacks(b.cases))

    def _add_to_one_list(self) -> bool:
        a, b = ({stem(word) for word in side.predicate[:2]} for side in (self.a, self.b))
        return bool(a & b & _ADDITIVE_VERBS)
