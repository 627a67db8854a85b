"""Asks HermiT's tableau itself, which spares it compiling each question as an ontology."""

from typing import Any

from epigraph.reasoning.hermit.owlapi import iri_of, java_set, owl


def is_satisfiable(expression: Any, reasoner: Any) -> bool:
    """Whether a class can have a member, in a consistent ontology."""
    atoms: list[Any] = []
    if not _describe(expression, owl("HermiT.model.Individual").createAnonymous("member"), atoms):
        return bool(reasoner.isSatisfiable(expression))
    task = owl("HermiT.tableau.ReasoningTaskDescription").isABoxSatisfiable()
    tableau = reasoner.getTableau()
    return bool(tableau.isSatisfiable(False, java_set(atoms), None, None, None, None, task))


def _describe(expression: Any, member: Any, atoms: list[Any]) -> bool:
    """Add assertions that make it a member. False if that takes more than names, `and`, `some`."""
    atom = owl("HermiT.model.Atom").create
    match str(expression.getClassExpressionType().getName()):
        case "Class":
            atoms.append(atom(owl("HermiT.model.AtomicConcept").create(iri_of(expression)), member))
            return not expression.isBuiltIn()
        case "ObjectIntersectionOf":
            return all(_describe(each, member, atoms) for each in expression.getOperands())
        case "ObjectSomeValuesFrom":
            link = expression.getProperty()
            if link.isAnonymous() or link.isBuiltIn():
                return False
            other = owl("HermiT.model.Individual").createAnonymous(f"member{len(atoms)}")
            atoms.append(atom(owl("HermiT.model.AtomicRole").create(iri_of(link)), member, other))
            return _describe(expression.getFiller(), other, atoms)
    return False
