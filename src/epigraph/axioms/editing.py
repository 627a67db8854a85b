"""Edits of the user's ontology: proposing, accepting, rejecting and reverting."""

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.operations.axioms import EditResult
from epigraph.axioms.history import result_of, state_of
from epigraph.axioms.reading import Proposal
from epigraph.kg.change import Change, Principal
from epigraph.kg.own import Edit, attachment
from epigraph.kg.statements import Statement, facts_in_text, line_of
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG, OWL
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.objection import insist
from epigraph.reasoning.own.boundary import trespasses
from epigraph.sources.text import clean

_REIFYING = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)


def submit(
    graph: Graph, principal: Principal, proposal: Proposal, wait: bool = False
) -> EditResult:
    """An agent's edit always waits for the person. One that the gate would refuse never does."""
    with graph.gating(principal):
        before = graph.own
        insist(trespasses(proposal.removes - before.statements, graph.schema))
        removes, iri = proposal.removes & before.statements, mint("edit")
        removes |= _annotations_of(removes, before.statements)
        if not removes and not _adds_anything(graph, proposal):
            return {**result_of(graph, None, set(), set()), "notes": proposal.notes}

        def change_with(applied: bool) -> Change:
            change = Change(EG.Asserting, principal)
            described = {EG.text: clean(proposal.summary), EG.importOf: proposal.origin}
            change.create(iri, EG.OntologyEdit, described)
            change.add(iri, {EG.prefixBinding: map(" ".join, proposal.prefixes.items())})
            change.attached = attachment(iri, proposal.adds, removes)
            if applied:
                _apply(graph, change, iri)
            return change

        if waits := wait or principal.agent is not None:
            after = graph.rehearse(change_with(applied=True))
        graph.commit(change_with(applied=not waits))
        after = after if waits else graph.own
    result = result_of(graph, graph.store.node(iri), *before.changes_to(after))
    return {**result, "notes": proposal.notes}


def _adds_anything(graph: Graph, proposal: Proposal) -> bool:
    """An import counts even if all of it is there: it stays when what brought it is reverted."""
    if not proposal.adds <= graph.own.statements:
        return True
    earlier = (edit.adds for edit in graph.own.counting if edit.origin == proposal.origin)
    return proposal.origin is not None and proposal.adds != next(earlier, frozenset())


def _annotations_of(triples: set[Statement], among: set[Statement]) -> set[Statement]:
    """OWL reads the annotation of an axiom as the axiom, so it cannot stay behind."""
    found = set()
    for statement in (s for s in among if OWL.annotatedSource.value in s) if triples else ():
        values = {predicate: value for _, predicate, value in facts_in_text(statement)}
        if line_of(values.get(part, part) for part in _REIFYING) in triples:
            found.add(statement)
    return found


def _apply(graph: Graph, change: Change, edit: NamedNode) -> None:
    change.add(edit, {EG.appliedIn: change.activity, EG.editNumber: graph.revision + 1})


def decide(graph: Graph, principal: Principal, iri: NamedNode, decision: str) -> EditResult:
    """`decision` is accept, reject or revert."""
    with graph.changing(EG.Asserting, principal) as change:
        state, before = state_of(edit_at(graph, iri).record), graph.own
        if state != ("applied" if decision == "revert" else "pending"):
            raise UsageError(f"That change is {state}, so you cannot {decision} it.")
        if decision == "accept":
            _apply(graph, change, iri)
        else:
            change.retire(iri)
    return result_of(graph, graph.store.node(iri), *before.changes_to(graph.own))


def edit_at(graph: Graph, iri: NamedNode) -> Edit:
    record = graph.store.node(iri)
    if not record.is_a(EG.OntologyEdit):
        raise UsageError(f"{iri.value} is not a change. `epigraph onto changes` lists them.")
    return Edit.read(graph.store, iri)
