"""pySHACL, which alone may say that a shape is violated."""

from collections.abc import Collection, Iterable
from itertools import chain

import pyshacl
import rdflib
from pyoxigraph import BlankNode, NamedNode
from rdflib.namespace import SH

from epigraph.kg.schema import Schema
from epigraph.kg.terms import Fact, Subject, Term
from epigraph.kg.vocabulary import RDF, RDFS, XSD


def violations(
    facts: Iterable[Fact], schema: Schema, among: Collection[Subject] | None = None
) -> list[str]:
    """One sentence for each violation; with `among`, only for those focus nodes."""
    hierarchy = (fact for fact in schema.facts if fact[1] in (RDF.type, RDFS.subClassOf))
    data = _graph(chain(facts, hierarchy))
    _, report, _ = pyshacl.validate(data, shacl_graph=_graph(schema.shapes), inplace=True)
    assert isinstance(report, rdflib.Graph), report
    wanted = None if among is None else set(map(_term, among))
    return sorted(
        {
            f"{focus} violates the shape {str(report.value(result, SH.sourceShape)).split('#')[-1]}"
            f": {report.value(result, SH.resultMessage)}"
            for result in report.objects(None, SH.result)
            if (focus := report.value(result, SH.focusNode)) and (wanted is None or focus in wanted)
        }
    )


def _graph(facts: Iterable[Fact]) -> rdflib.Graph:
    graph = rdflib.Graph()
    interned: dict[Term, rdflib.term.Identifier] = {}
    for fact in facts:
        subject, predicate, value = (
            interned[term] if term in interned else interned.setdefault(term, _term(term))
            for term in fact
        )
        graph.add((subject, predicate, value))
    return graph


def _term(term: Term) -> rdflib.term.Identifier:
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, BlankNode):
        return rdflib.BNode(term.value)
    if term.language or term.datatype == XSD.string:
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)
