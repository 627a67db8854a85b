"""An export that was edited, as the difference from what was exported."""

from pathlib import Path

from pyoxigraph import Literal, NamedNode

from epigraph.axioms.protege.contents import extras_for, records_in
from epigraph.axioms.protege.header import revision_of
from epigraph.axioms.reading import Proposal, statements_in
from epigraph.kg.own import OwnOntology
from epigraph.kg.statements import Statement, facts_in_text, is_shape, line_of, statements_of
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import EG, OURS, OWL, XSD
from epigraph.ontologies.closure import Closure
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.own.asking import documents_of

_NAMED = 5


def edits_in(graph: Graph, path: Path, closure: Closure) -> Proposal:
    """What was asserted since the export is not in the file, and is not taken as removed."""
    revision = revision_of(closure.facts)
    then = OwnOntology(edit for edit in graph.own.edits if edit.number <= revision)
    facts = {triple.value for _, _, triple in graph.store.facts(EG.triple)}
    given = facts.union(map(line_of, extras_for(then, facts)), statements_of(graph.schema.facts))
    edited = statements_in(closure)
    of_records = set(filter(_is_of_a_record, edited))
    shapes = set(filter(is_shape, edited))
    edited -= of_records | shapes
    before = b"".join(documents_of(then, graph.schema)) + "".join(given - then.axioms).encode()
    candidates = sorted(edited - then.axioms - given), sorted(then.axioms - edited)
    with graph.hermit.lend("Comparing") as hermit:
        asked = "epigraph.axioms.jvm.documents:differences", before, "".join(edited).encode()
        adds, removes = map(set, hermit.ask(*asked, *candidates))
    return Proposal(
        f"Edited in {path}",
        adds | (shapes - then.shapes),
        removes,
        notes=_left_out(graph, of_records),
    )


def _is_of_a_record(statement: Statement) -> bool:
    return statement.startswith(f"<{OURS}") and not statement.startswith(f"<{EG.base}")


def _left_out(graph: Graph, statements: set[Statement]) -> list[str]:
    held = set(map(_by_value, records_in(graph.store, graph.schema, None))) if statements else set()
    facts = (fact for fact in facts_in_text("".join(statements)) if fact[2] != OWL.NamedIndividual)
    if not (changed := sorted({fact[0].value for fact in facts if _by_value(fact) not in held})):
        return []
    return [
        f"Records cannot be edited this way, so the file's version of {len(changed):,} was left "
        f"out: {', '.join(changed[:_NAMED])}"
    ]


def _by_value(fact: Fact) -> tuple[object, NamedNode, object]:
    """An editor spells numbers, and ends lines, in its own way."""
    subject, predicate, value = fact
    if isinstance(value, Literal):
        is_number = value.datatype == XSD.double
        return (
            subject,
            predicate,
            float(value.value) if is_number else " ".join(value.value.split()),
        )
    return fact
