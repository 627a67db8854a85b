"""How two claims relate in their words alone: what they share, and why both might be true."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from epigraph.claims.detector.english import stem
from epigraph.claims.detector.quantities import Quantity, unmatched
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

        NLI models assume that both sentences describe one scene, so they take almost any
        difference for a contradiction. These are the differences that are not.
        """
        if self.a.is_question or self.b.is_question:
            return "A question asserts nothing."
        if self.is_loose:  # too tangled for the rules below, which expect one plain clause
            return None if self.a.topics & self.b.topics else _DIFFERENT_THINGS
        if self._each_has_its_own(lambda side: side.subject) and not self.are_rivals_for_a_role:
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

    def _give_the_same_figures(self) -> bool:
        same_words = self.clash is None and self.a.topics == self.b.topics
        return same_words and bool(self.a.quantities) and not any(self._own_figures())

    def _each_has_its_own(self, part: Callable[[Wording], frozenset[str]]) -> bool:
        return bool(self.b.lacks(part(self.a)) and self.a.lacks(part(self.b)))

    def _cover_different_cases(self) -> bool:
        """Whether something besides the clash tells the two apart: a name, a case or a date."""
        if self._each_has_its_own(lambda side: side.condition | side.label):
            return True
        if self.clash and self._each_has_its_own(lambda side: side.names):
            return True
        other_cases = self._each_has_its_own(lambda side: side.cases)
        if self.clash_is(Signal.NUMBER):
            dated = all({q.is_date for q in own} == {True, False} for own in self._own_figures())
            return dated or other_cases
        if not (self.a.is_instruction and self.b.is_instruction):
            return False
        # "Use tabs" agrees with "Never use spaces".
        other_objects = self._each_has_its_own(lambda side: side.topics)
        return other_cases or (other_objects and self.clash_is(Signal.NEGATION))

    def _own_figures(self) -> tuple[list[Quantity], list[Quantity]]:
        a, b = self.a.quantities, self.b.quantities
        return unmatched(a, b), unmatched(b, a)

    def _add_to_one_list(self) -> bool:
        a, b = ({stem(word) for word in side.predicate[:2]} for side in (self.a, self.b))
        return bool(a & b & _ADDITIVE_VERBS)
