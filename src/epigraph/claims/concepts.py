"""Tags and named things, one individual for each name whatever its letter case."""

from collections.abc import Iterable

from pyoxigraph import NamedNode

from epigraph.kg.change import Change
from epigraph.kg.store import Store
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import RDF, SKOS


def concepts(
    store: Store, change: Change, kind: NamedNode, names: Iterable[str]
) -> list[NamedNode]:
    """The concepts with these names; those that are new are added to the change."""
    named = {mint("concept", kind, name.casefold()): name for name in names}
    for concept, name in named.items():
        if concept not in change.added and store.value(concept, SKOS.prefLabel) is None:
            # Another job may add it first, in another letter case.
            change.replace(concept, {RDF.type: kind, SKOS.prefLabel: name})
    return list(named)
