"""Edits as results."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from heapq import nsmallest

from pyoxigraph import BlankNode, Literal, NamedNode

from epigraph.api.operations.axioms import EditResult, EditState
from epigraph.kg.node import Node
from epigraph.kg.own import Edit, OwnOntology
from epigraph.kg.schema import by_subject, facts_of
from epigraph.kg.statements import Statement, facts_in_text
from epigraph.kg.terms import Subject, Term
from epigraph.kg.vocabulary import EG, PROV, RDF, RDFS
from epigraph.reasoning.graph import Graph

STATEMENTS_SHOWN = 20
_LOCAL_NAME = re.compile(r"\w([\w-]*\w)?")
_DEEPEST = 30


def state_of(record: Node) -> EditState:
    if record[EG.appliedIn]:
        return "applied" if record.active else "reverted"
    return "pending" if record.active else "rejected"


def result_of(
    graph: Graph,
    record: Node | None,
    added: Set[Statement],
    removed: Set[Statement],
    shown: int = STATEMENTS_SHOWN,
) -> EditResult:
    """Without a record, the result of a proposal that changes nothing."""
    activity = record and graph.store.node(record[PROV.wasGeneratedBy])
    prefixes = (Edit.of(record, {}).prefixes if record else {}) | graph.own.prefixes
    return {
        "id": record.iri.value if record else None,
        "state": state_of(record) if record else "unchanged",
        "summary": record[EG.text] if record else "The ontology is already as that would leave it",
        "by": graph.store.value(activity[PROV.wasAssociatedWith], RDFS.label) if activity else None,
        "time": activity[PROV.endedAtTime].isoformat() if activity else None,
        "added": len(added),
        "removed": len(removed),
        "adds": [as_turtle(each, prefixes) for each in nsmallest(shown, added)],
        "removes": [as_turtle(each, prefixes) for each in nsmallest(shown, removed)],
        "notes": [],
    }


def described(graph: Graph, edit: Edit, shown: int) -> EditResult:
    """A pending edit by what accepting it would do, since an import also replaces."""
    adds: Set[Statement] = edit.adds
    removes: Set[Statement] = edit.removes
    if state_of(edit.record) == "pending":
        adds, removes = graph.own.changes_to(OwnOntology([*graph.own.edits, edit]))
    return result_of(graph, edit.record, adds, removes, shown)


def history(graph: Graph, top_k: int | None) -> tuple[list[EditResult], int]:
    """The latest first, without their statements; and how many there are."""
    rows = graph.store.select("ontology_changes")
    edits = (Edit.read(graph.store, row["change"]) for row in rows[:top_k])
    return [described(graph, edit, shown=0) for edit in edits], len(rows)


def as_turtle(statement: Statement, prefixes: Mapping[str, str]) -> str:
    """On one line, with blank nodes in place.

    >>> as_turtle("<u:a> <u:p> _:b .\\n_:b <u:q> <u:c> .\\n", {"": "u:"})
    ':a :p [ :q :c ] .'
    """
    facts = facts_in_text(statement)
    about, values = by_subject(facts), Counter(value for _, _, value in facts)
    nested = {v for v in values if isinstance(v, BlankNode) and values[v] == 1}
    written: set[Subject] = set()

    def body(node: Subject, depth: int) -> str:
        written.add(node)
        pairs = sorted(facts_of(node, about.get(node, {})), key=str)
        return " ; ".join(
            f"{'a' if p == RDF.type else name(p)} {term(value, depth + 1)}" for _, p, value in pairs
        )

    def term(value: Term, depth: int) -> str:
        if isinstance(value, Literal) or value not in nested or depth > _DEEPEST:
            return name(value)
        members = []
        while value in nested and about.get(value, {}).keys() == {RDF.first, RDF.rest}:
            written.add(value)
            members += [term(each, depth + 1) for each in about[value][RDF.first]]
            rest = min(about[value][RDF.rest], key=str)
            if rest == RDF.nil or isinstance(rest, Literal) or rest in written:
                break
            value = rest
        return f"( {' '.join(members)} )" if members else f"[ {body(value, depth)} ]"

    def name(value: Term) -> str:
        if isinstance(value, Literal):
            return str(value).replace(f"^^{value.datatype}", f"^^{name(value.datatype)}")
        if isinstance(value, BlankNode):
            return str(value) if value in values else "[]"
        return shortened(value, prefixes)

    tops_first = sorted(about, key=lambda node: (node in nested, str(node)))
    return " ".join(f"{name(n)} {body(n, 0)} ." for n in tops_first if n not in written)


def shortened(iri: NamedNode, prefixes: Mapping[str, str]) -> str:
    for prefix, base in sorted(prefixes.items(), reverse=True):
        if iri.value.startswith(base) and _LOCAL_NAME.fullmatch(iri.value, len(base)):
            return f"{prefix}:{iri.value.removeprefix(base)}"
    return str(iri)
