"""How two claims relate in their words alone: what they share, and why both might be true."""

from dataclasses import dataclass
from functools import cached_property

from epigraph.claims.detector.english import stem
from epigraph.claims.detector.quantities import unmatched
from epigraph.claims.detector.signals import Clash, Signal, clash_between
from epigraph.claims.detector.wording import Wording

_DIFFERENT_THINGS = "They are about different things."
_LONG = 10  # topics
_LOOSE_OVERLAP = 0.6
# Saying "supports Linux" leaves room for "supports macOS", as "runs on port 80" does not.
_ADDITIVE_VERBS = frozenset(
    map(stem, ("support", "include", "offer", "provide", "contain", "let", "like", "love", "enjoy"))
)


@dataclass(frozen=True)
class Comparison:
    a: Wording
    b: Wording

    @cached_property
    def clash(self) -> Clash | None:
        return clash_between(self.a, self.b)

    @property
    def is_loose(self) -> bool:
        """One is long and shares few words with the other, like evidence beside a claim."""
        fewer, more = sorted((len(self.a.topics), len(self.b.topics)))
        return more >= _LONG and len(self.a.topics & self.b.topics) < _LOOSE_OVERLAP * fewer

    @property
    def is_narrow(self) -> bool:
        """One claim is all found in the other, but for one topic."""
        a, b = self.a.topics, self.b.topics
        return self.is_one_swap or (min(len(a - b), len(b - a)) <= 1 and len(a & b) >= 3)

    @property
    def is_one_swap(self) -> bool:
        """Each has at most one topic that the other lacks."""
        a, b = self.a.topics, self.b.topics
        return max(len(a - b), len(b - a)) <= 1 and not a.isdisjoint(b)

    @property
    def differs_only_in_clash(self) -> bool:
        if self.clash is None:
            return False
        return self.a.topics ^ self.b.topics <= set(map(stem, self.clash.words))

    @property
    def are_rivals_for_a_role(self) -> bool:
        """As in "Ada is the owner" and "Ben is the owner"."""
        predicate = self.a.predicate
        return predicate == self.b.predicate and predicate[:2] in (("is", "the"), ("was", "the"))

    def why_compatible(self) -> str | None:
        """A reason why both can hold, whatever the model says.

        The model was trained on captions of one scene, so it takes any two different things
        for a contradiction. These are the differences that are not.
        """
        if self.a.is_question or self.b.is_question:
            return "A question asserts nothing."
        if self.is_loose:  # too tangled for the rules below, which expect one plain clause
            return None if self.a.topics & self.b.topics else _DIFFERENT_THINGS
        if self._have_different_subjects():
            return _DIFFERENT_THINGS
        if self._give_the_same_figures():
            return "Their figures agree."
        if self._cover_different_cases():
            return "They apply to different cases."
        if (self.a.is_incident or self.b.is_incident) and not self.clash_is(Signal.NEGATION):
            return "They need not describe the same occasion."
        if self.clash is None and self._add_to_one_list():
            return "One adds to what the other says."
        return None

    def clash_is(self, signal: Signal) -> bool:
        return self.clash is not None and self.clash.signal is signal

    def _have_different_subjects(self) -> bool:
        a, b = self.a, self.b
        return bool(b.lacks(a.subject) and a.lacks(b.subject)) and not self.are_rivals_for_a_role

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
        other_cases = bool(b.lacks(a.cases) and a.lacks(b.cases))
        instructions = a.is_instruction and b.is_instruction
        if instructions and other_cases:
            return True
        if b.lacks(a.condition) and a.lacks(b.condition):
            return True
        if self.clash and b.lacks(a.names) and a.lacks(b.names):
            return True
        if self.clash_is(Signal.NEGATION) and instructions:
            return bool(b.lacks(a.topics) and a.lacks(b.topics))  # "Use tabs", "Never use spaces"
        if not self.clash_is(Signal.NUMBER):
            return False
        figures = unmatched(a.quantities, b.quantities), unmatched(b.quantities, a.quantities)
        date_and_figure = all({q.is_date for q in own} == {True, False} for own in figures)
        return date_and_figure or other_cases

    def _add_to_one_list(self) -> bool:
        a, b = ({stem(word) for word in side.predicate[:2]} for side in (self.a, self.b))
        return bool(a & b & _ADDITIVE_VERBS)
