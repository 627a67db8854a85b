"""What keeps an ontology out of OWL 2 DL, and what in it the OWL API could not read."""

import re
from collections.abc import Iterator
from typing import Any

import jpype

from epigraph.kg.vocabulary import OWL
from epigraph.reasoning.hermit.exclusions import lone_terms
from epigraph.reasoning.hermit.opaque import hermit_view
from epigraph.reasoning.hermit.owlapi import UNREADABLE, iri_of, owl
from epigraph.reasoning.hermit.sentences import Verbaliser

# The reasoners need no declarations, and opaque datatypes have a note of their own.
_TOLERATED = ("UseOfUndeclared", "UseOfDefinedDatatypeInLiteral", "UseOfUnknownDatatype")


def violations(ontology: Any, profile: str) -> Iterator[tuple[str, Any, Any]]:
    """Each one's kind, its axiom, and itself. Those in the header have no axiom, and pass."""
    view = hermit_view(ontology)  # The checker throws on a restriction of an opaque datatype.
    for each in owl(f"owlapi.profiles.OWL2{profile}Profile")().checkOntology(view).getViolations():
        try:
            axiom = each.getAxiom()
        except jpype.JClass("java.lang.IllegalStateException"):
            continue
        yield str(each.getClass().getSimpleName()), axiom, each


def outside_dl(ontology: Any, words: Verbaliser) -> tuple[list[str], list[str]]:
    """A sentence for each violation, and the properties that were read as mere annotations."""
    broken, undeclared = set(), set()
    for kind, axiom, violation in violations(ontology, "DL"):
        if kind == "UseOfUndeclaredAnnotationProperty":
            undeclared.add(words.name(violation.getExpression()))
        elif not kind.startswith(_TOLERATED):
            plain = axiom.getAxiomWithoutAnnotations()
            sentence = words.sentence(plain)
            formal = "" if sentence == str(plain) else f" [{plain}]"
            broken.add(f"{_in_words(kind)}: {sentence}{formal}")
    return sorted(broken), sorted(undeclared)


def unread(ontology: Any, words: Verbaliser) -> list[str]:
    """The parts that are no OWL construct, such as a restriction with no property."""
    terms = (each for each in ontology.getSignature() if iri_of(each).startswith(UNREADABLE))
    axioms = {axiom for term in terms for axiom in ontology.getReferencingAxioms(term)}
    found = {re.sub(r"\bError\d+", "a malformed expression", words.sentence(a)) for a in axioms}
    found.update(lone_terms(ontology))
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


def _in_words(kind: str) -> str:
    """
    >>> _in_words("UseOfNonSimplePropertyInCardinalityRestriction")
    'Use of non simple property in cardinality restriction'
    """
    return " ".join(re.findall("IRI|[A-Z][a-z]*", kind)).capitalize().replace(" iri", " IRI")
