"""pySHACL, which alone may say that a shape is violated."""

from collections.abc import Collection, Iterable

import pyshacl
import rdflib
from pyoxigraph import BlankNode, NamedNode
from rdflib.namespace import SH

from epigraph.kg.terms import Fact, Subject, Term
from epigraph.kg.vocabulary import XSD


def violations(
    data: Iterable[Fact], shapes: Iterable[Fact], among: Collection[Subject] | None = None
) -> list[str]:
    """One sentence for each violation; with `among`, only for those focus nodes."""
    _, report, _ = pyshacl.validate(_graph(data), shacl_graph=_graph(shapes), inplace=True)
    if isinstance(report, Exception):
        raise report
    assert isinstance(report, rdflib.Graph), report
    wanted = None if among is None else set(map(_term, among))
    return sorted(
        {
            f"{focus} violates {_shape_of(report, result)}: "
            f"{report.value(result, SH.resultMessage)}"
            for result in report.objects(None, SH.result)
            if (focus := report.value(result, SH.focusNode)) is not None
            and (wanted is None or focus in wanted)
        }
    )


def _shape_of(report: rdflib.Graph, result: rdflib.term.Node) -> str:
    shape, path = (report.value(result, key) for key in (SH.sourceShape, SH.resultPath))
    if isinstance(shape, rdflib.URIRef):
        return f"the shape {shape.split('#')[-1]}"
    return f"the shape of {path}" if isinstance(path, rdflib.URIRef) else "the shape with no name"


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
