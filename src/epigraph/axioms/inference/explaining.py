"""Why a triple holds: who asserted it, or what it follows from."""

from collections.abc import Iterator

from pyoxigraph import BlankNode, NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.operations.axioms import WhyResult
from epigraph.axioms.history import as_turtle
from epigraph.axioms.inference.kinds import Kinds
from epigraph.axioms.reading import read_turtle
from epigraph.kg.facts import Facts
from epigraph.kg.schema import facts_of
from epigraph.kg.statements import line_of
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import EG, PROV
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.own.asking import ask_about
from epigraph.retrieval.hits import Reader


def explain(graph: Graph, turtle: str, project: NamedNode | None) -> WhyResult:
    """Raises Undecided at the reasoner's limits."""
    own, (fact, *more) = graph.own, read_turtle(turtle, graph.own)[0]
    if more or any(isinstance(term, BlankNode) for term in fact):
        raise UsageError("Give one triple of named things, such as `thing:ada a ex:Person`.")
    facts, triple = Facts(graph.store, project), line_of(fact)
    shown = as_turtle(triple, own.prefixes)
    if origins := list(_origins(graph, facts, fact)):
        return {"triple": shown, "verdict": "asserted", "because": origins}
    described = graph.store.describe(fact[0])
    around = Kinds(graph.store, graph.schema).neighbours(fact[0], described)
    nodes = {fact[0], *(other for _, _, other in around)}
    records = (line_of(f) for node in nodes for f in facts_of(node, graph.store.describe(node)))
    asked = "epigraph.axioms.jvm.inferring:why", triple, "".join([*facts.standing, *records])
    if (because := ask_about(own, graph.schema, graph.hermit, *asked)) is None:
        return {"triple": shown, "verdict": "not-entailed", "because": []}
    return {"triple": shown, "verdict": "inferred", "because": because}


def _origins(graph: Graph, facts: Facts, fact: Fact) -> Iterator[str]:
    (subject, predicate, value), triple, reader = fact, line_of(fact), Reader(graph.store)
    if value in graph.schema.described.get(subject, {}).get(predicate, ()):
        yield "It is in Epigraph's ontology"
    if value in (described := graph.store.describe(subject)).get(predicate, ()):
        made = "".join(f", made by {each.value}" for each in described.get(PROV.wasGeneratedBy, ()))
        yield f"It is part of a record{made}"
    for edit in graph.own.counting if triple in graph.own.statements else ():
        if triple in edit.adds:
            yield f"{edit.record[EG.text]} ({edit.record.iri.value})"
    for claim in facts.live.values() if triple in facts.standing else ():
        if claim[EG.triple] == triple and claim[EG.source]:
            yield f"{reader.in_context(claim)[EG.path]} says so, on line {claim[EG.line]}"
        elif claim[EG.triple] == triple:
            yield f"It was remembered with {claim[EG.toldIn].value}"
