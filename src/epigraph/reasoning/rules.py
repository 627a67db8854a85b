"""Applies the CONSTRUCT rules to a draft until they have nothing more to say."""

from collections.abc import Iterable, Sequence
from typing import cast

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, QueryTriples

from epigraph.kg.schema import by_subject
from epigraph.kg.terms import Fact, Subject, Term
from epigraph.kg.vocabulary import GATE, RDF
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.profiles import Rule

Edits = list[tuple[Subject, NamedNode]]


def apply_rules(draft: Draft, rules: Sequence[Rule]) -> None:
    watched = {predicate for rule in rules for predicate in rule.watches}
    edits: Edits = [
        (node, predicate)
        for node, after in draft.after.items()
        for predicate in watched
        if after.get(predicate) != draft.before[node].get(predicate)
    ]
    while edits:
        edits = [edit for rule in rules for edit in _apply(draft, rule, edits)]


def _apply(draft: Draft, rule: Rule, edits: Edits) -> Edits:
    nodes = {node for node, predicate in edits if predicate in rule.watches}
    # An erased node is nobody's focus: a rule must not bring it back.
    focus = [node for node in _reached(draft, nodes, rule.via) if draft.describe(node)]
    if not focus:
        return []
    constructed = _view(draft, rule, focus).query(rule.query)
    assert isinstance(constructed, QueryTriples)
    made: Edits = []
    for node, description in by_subject(cast(Iterable[Fact], constructed)).items():
        for predicate, values in description.items():
            if values != draft.values(node, predicate):
                draft.put(node, predicate, values)
                made.append((node, predicate))
    return made


def _reached(draft: Draft, nodes: set[Subject], via: NamedNode | None) -> set[Subject]:
    if via is None:
        return nodes
    values: set[Term] = set()
    for node in nodes:
        values.update(draft.stored(node).get(via, ()), draft.describe(node).get(via, ()))
    return {value for value in values if not isinstance(value, Literal)}


def _view(draft: Draft, rule: Rule, focus: list[Subject]) -> pyoxigraph.Store:
    """The part of the draft that the rule reads. The store has no transaction to query within."""
    nodes = set(focus).union(*map(draft.pointing_at, focus))
    nodes |= _reached(draft, nodes, rule.onward)
    view = pyoxigraph.Store()
    view.add(Quad(draft.activity, RDF.type, GATE.Activity))
    view.extend(Quad(node, RDF.type, GATE.Focus) for node in focus)
    view.extend(
        Quad(node, rule.reads[predicate], value)
        for node in nodes
        for predicate, values in draft.describe(node).items()
        if predicate in rule.reads
        for value in values
    )
    return view
