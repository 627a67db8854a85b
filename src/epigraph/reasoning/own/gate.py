"""Decides on the user's ontology, apart from the records.

The user's axioms name none of our individuals and say nothing new about our terms. So a model of
them and a model of the records can be put side by side: if each part is coherent, the whole is,
and a change to one part needs no look at the other.
"""

from collections.abc import Callable, Collection

from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema, by_subject
from epigraph.kg.statements import Statement, facts_in_statements
from epigraph.kg.terms import Subject
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.hermit.client import Hermit, document_of
from epigraph.reasoning.hermit.zeros import BOTH_ZEROS, signs_of_zeros
from epigraph.reasoning.objection import Objection, insist
from epigraph.reasoning.own.asking import DOING, ask_about, documents_of, key_of
from epigraph.reasoning.own.boundary import trespasses
from epigraph.reasoning.own.shapes import OwnShapes

# With more statements than this, loading the whole again costs little more.
_FEW = 2000
_ADMITTING = f"{__package__}.jvm.admitting"


class OwnGate:
    def __init__(self, own: OwnOntology, schema: Schema, hermit: Hermit) -> None:
        self.own = own
        self.shapes = OwnShapes(own, schema, hermit)
        self._schema = schema
        self._hermit = hermit

    def admit(
        self, draft: Draft, after: OwnOntology, affected: Callable[[Draft], Collection[Subject]]
    ) -> "OwnGate":
        """Return the gate for the state `after`, or raise Objection or Undecided."""
        gate = self if after is self.own else self._admit_edit(after)
        if on_records := gate.shapes.on_records:
            same = gate is self or after.shapes == self.own.shapes
            on_records.check(draft, affected(draft) if same else by_subject(draft.whole()))
        return gate

    def _admit_edit(self, after: OwnOntology) -> "OwnGate":
        new, lost = self.own.changes_to(after)
        insist(trespasses(new, self._schema))
        if _zeros_in(new) and len(_zeros_in(after.axioms)) > 1:
            raise Objection([BOTH_ZEROS])
        gate = OwnGate(after, self._schema, self._hermit)
        insist(gate.shapes.violations(after.axioms))
        added, key, reasons = new - after.shapes, key_of(after, self._schema), None
        if lost <= self.own.shapes and len(added) <= _FEW:
            asked = f"{_ADMITTING}:addition", key, document_of(facts_in_statements(added)).decode()
            reasons = ask_about(self.own, self._schema, self._hermit, *asked)
        if reasons is None:
            with self._hermit.lend(DOING) as hermit:
                reasons = hermit.ask(f"{_ADMITTING}:whole", key, documents_of(after, self._schema))
        insist(reasons)
        return gate


def _zeros_in(statements: set[Statement]) -> set[str]:
    return signs_of_zeros(facts_in_statements(each for each in statements if '"^^' in each))
