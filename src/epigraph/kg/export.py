"""The workspace as a reasoner, or pySHACL, should see it."""

from epigraph.kg.facts import Facts
from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema
from epigraph.kg.statements import facts_in_statements
from epigraph.kg.store import Store
from epigraph.kg.terms import Fact


def workspace_facts(store: Store, schema: Schema) -> list[Fact]:
    """Both ontologies, the global facts that stand, and the records."""
    own = facts_in_statements(OwnOntology.read(store).axioms | Facts(store).standing)
    return [*schema.facts, *own, *store.facts()]


def own_shapes(store: Store) -> list[Fact]:
    return OwnOntology.read(store).shape_facts
