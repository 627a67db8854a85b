"""Decides whether a draft may be committed.

The verdict is that of pySHACL and HermiT on the whole graph. While the graph holds only plain
assertions the cost follows the change; outside that condition the gate checks everything.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import chain

from pyoxigraph import Literal

from epigraph.kg.schema import Schema, by_subject, facts_of
from epigraph.kg.terms import Description, Fact, Subject
from epigraph.kg.vocabulary import RDF
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.hermit.client import Hermit, Undecided
from epigraph.reasoning.screen import NotCompilable, Screen
from epigraph.reasoning.summary import Summariser

# An image of the whole graph that HermiT has found coherent, or None if there is none.
Summary = frozenset[Fact] | None


class Objection(Exception):
    def __init__(self, reasons: Iterable[str]) -> None:
        self.reasons = list(reasons)


class Gate:
    def __init__(self, schema: Schema, hermit: Hermit) -> None:
        self._schema = schema
        self._hermit = hermit
        self._summariser = Summariser(schema)
        self._screen: Screen | None = None
        with suppress(NotCompilable):
            self._screen = Screen(schema)

    def admit(self, draft: Draft, summary: Summary) -> Summary:
        """Return the summary to store with the draft, or raise Objection or Undecided."""
        plain = self._summariser.is_plain
        if summary is None or not all(plain(*each) for each in draft.after.items()):
            whole = by_subject(draft.whole())
            if not all(plain(*each) for each in whole.items()):
                self._check_shapes(draft.whole())
                self._check_logic(draft.whole())
                return None
            self._screen_shapes(draft, whole)
            return self._summarise_afresh(whole)
        affected = self._affected(draft)
        self._screen_shapes(draft, affected)
        grown = summary | self._summariser.image(affected, draft.describe)
        if len(grown) == len(summary) or self._is_coherent(grown):
            return grown
        # A clash in part of the graph is a clash in the whole, and far quicker to explain.
        self._check_logic(_neighbourhood(draft, affected))
        return self._summarise_afresh(by_subject(draft.whole()))

    def _affected(self, draft: Draft) -> set[Subject]:
        """The changed nodes, and those that point at one whose kind changed."""
        kind = self._summariser.kind
        affected = set(draft.after)
        for node, after in draft.after.items():
            before = draft.before[node]
            if not before or kind(before) != kind(after):
                affected |= draft.pointing_at(node)
        return affected

    def _screen_shapes(self, draft: Draft, nodes: Collection[Subject]) -> None:
        if self._screen is None:
            return self._check_shapes(draft.whole())

        def describe(node: Subject) -> Description:
            return draft.describe(node) or self._schema.described.get(node, {})

        if doubted := [node for node in nodes if not self._screen.passes(node, describe)]:
            self._check_shapes(_neighbourhood(draft, doubted, only_types=True), doubted)
        return None

    def _check_shapes(self, facts: Iterable[Fact], among: list[Subject] | None = None) -> None:
        from epigraph.reasoning.shacl import violations  # Slow to import, and seldom needed.

        if reasons := violations(facts, self._schema, among):
            raise Objection(reasons)

    def _summarise_afresh(self, whole: dict[Subject, Description]) -> Summary:
        summary = frozenset(self._summariser.image(whole, lambda node: whole.get(node, {})))
        if self._is_coherent(summary):
            return summary
        self._check_logic(fact for each in whole.items() for fact in facts_of(*each))
        return None

    def _is_coherent(self, facts: Iterable[Fact]) -> bool:
        try:
            return self._hermit.is_coherent(chain(self._schema.facts, facts))
        except Undecided:
            return False  # Merging may have caused it; the real facts decide.

    def _check_logic(self, facts: Iterable[Fact]) -> None:
        ontology = [*self._schema.facts, *facts]
        if not self._hermit.is_coherent(ontology):
            raise Objection([self._hermit.explain(ontology)])


def _neighbourhood(draft: Draft, nodes: Collection[Subject], only_types: bool = False) -> set[Fact]:
    """The nodes' facts, and those of their values."""
    facts = {fact for node in nodes for fact in facts_of(node, draft.describe(node))}
    values = {value for _, _, value in facts if not isinstance(value, Literal)}
    around = (fact for value in values for fact in facts_of(value, draft.describe(value)))
    return facts.union(fact for fact in around if not only_types or fact[1] == RDF.type)
