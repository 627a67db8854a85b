"""The workspace as a reasoner should see it."""

from epigraph.kg.facts import Facts
from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema
from epigraph.kg.statements import facts_in_statements
from epigraph.kg.store import Store
from epigraph.kg.terms import Fact


def workspace_facts(store: Store, schema: Schema, own: OwnOntology) -> list[Fact]:
    """Both ontologies, the global facts that stand, and the records."""
    stated = facts_in_statements(own.axioms | Facts(store).standing)
    return [*schema.facts, *stated, *store.facts()]
