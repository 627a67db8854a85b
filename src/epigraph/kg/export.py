"""The ontology and the graph as one self-contained file."""

from itertools import chain
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, Triple

from epigraph.api.errors import UsageError
from epigraph.kg.facts import Facts
from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema
from epigraph.kg.statements import facts_in_statements
from epigraph.kg.store import Store
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import OWL, PREFIXES, RDF

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_HEADER = NamedNode("urn:epigraph:export")


def workspace_facts(store: Store, schema: Schema) -> list[Fact]:
    """All that a reasoner should see: both ontologies, the facts that stand, and the records."""
    own = facts_in_statements(OwnOntology.read(store).axioms | Facts(store).standing)
    return [*schema.facts, *own, *store.facts()]


def own_shapes(store: Store) -> list[Fact]:
    return facts_in_statements(OwnOntology.read(store).shapes)


def export_graph(store: Store, schema: Schema, path: Path) -> int:
    """Returns the number of triples. The file appears whole or not at all."""
    if (syntax := SYNTAXES.get(path.suffix.lower())) is None:
        raise UsageError(f"{path.name} names no RDF syntax. End it in {', '.join(SYNTAXES)}.")
    draft = path.with_name(f".{path.name}.part")
    try:
        _refuse_to_overwrite(path)
        facts = chain([(_HEADER, RDF.type, OWL.Ontology)], schema.facts, store.facts())
        triples = [Triple(*fact) for fact in facts]
        with draft.open("wb") as file:
            pyoxigraph.serialize(triples, file, syntax, prefixes=PREFIXES)
        draft.replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    return len(triples)


def _refuse_to_overwrite(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            if (start := file.read(4096)) and _HEADER.value.encode() not in start:
                raise UsageError(
                    f"{path} exists and is not an earlier export. Choose another name."
                )
