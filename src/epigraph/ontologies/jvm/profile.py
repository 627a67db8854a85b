"""What keeps an ontology out of OWL 2 DL, and what in it the OWL API could not read."""

import re
from typing import Any

from epigraph.kg.vocabulary import OWL
from epigraph.reasoning.hermit.opaque import hermit_view
from epigraph.reasoning.hermit.owlapi import iri_of, owl
from epigraph.reasoning.hermit.sentences import Verbaliser

_PLACEHOLDER = "http://org.semanticweb.owlapi/error#"
# The reasoners need no declarations, and opaque datatypes have a note of their own.
_TOLERATED = ("UseOfUndeclared", "UseOfDefinedDatatypeInLiteral", "UseOfUnknownDatatype")


def violations(ontology: Any, profile: str) -> list[tuple[str, Any]]:
    """Each with its kind. The checker throws on a restriction of an opaque datatype."""
    report = owl(f"owlapi.profiles.OWL2{profile}Profile")().checkOntology(hermit_view(ontology))
    return [(str(each.getClass().getSimpleName()), each) for each in report.getViolations()]


def outside_dl(ontology: Any, words: Verbaliser) -> tuple[list[str], list[str]]:
    """A sentence for each violation, and the properties that were read as mere annotations."""
    broken, undeclared = set(), set()
    for kind, violation in violations(ontology, "DL"):
        axiom = violation.getAxiom()
        if kind == "UseOfUndeclaredAnnotationProperty":
            undeclared.add(words.name(violation.getExpression()))
        elif axiom is not None and not kind.startswith(_TOLERATED):
            broken.add(f"{_in_words(kind)}: {words.sentence(axiom)} [{_functional(axiom)}]")
    return sorted(broken), sorted(undeclared)


def unread(ontology: Any, words: Verbaliser) -> list[str]:
    """The parts that are no OWL construct, such as a restriction with no property."""
    terms = (each for each in ontology.getSignature() if iri_of(each).startswith(_PLACEHOLDER))
    axioms = {axiom for term in terms for axiom in ontology.getReferencingAxioms(term)}
    found = {re.sub(r"\bError\d+", "a malformed expression", words.sentence(a)) for a in axioms}
    syntax = ontology.getOWLOntologyManager().getOntologyFormat(ontology)
    for triple in syntax.getOntologyLoaderMetaData().getUnparsedTriples():
        parts = triple.getSubject(), triple.getPredicate(), triple.getObject()
        if not str(parts[1].getIRI()).startswith(f"{OWL.base}annotated"):
            found.add(" ".join(_term(each, words) for each in parts))
    return sorted(found)


def _term(node: Any, words: Verbaliser) -> str:
    if node.isLiteral():
        return str(node)
    return "[]" if node.isAnonymous() else words.sentence(node.getIRI())


def _functional(axiom: Any) -> str:
    return str(axiom.getAxiomWithoutAnnotations())


def _in_words(kind: str) -> str:
    """
    >>> _in_words("UseOfNonSimplePropertyInCardinalityRestriction")
    'Use of non simple property in cardinality restriction'
    """
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind).capitalize().replace(" iri", " IRI")
