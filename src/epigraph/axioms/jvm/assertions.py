"""Facts as the OWL API's axioms."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pyoxigraph import Literal

from epigraph.kg.statements import facts_in_text
from epigraph.kg.vocabulary import RDF
from epigraph.reasoning.hermit.explaining import follows
from epigraph.reasoning.hermit.owlapi import factory, iri, owl


def assertions_of(triples: Iterable[str]) -> list[Any]:
    """One for each, in order. A fact's kind shows in its value, so nothing need be parsed.

    HermiT throws on a value that is not of its datatype. Such a fact is one that cannot hold.
    """
    make, axioms = factory(), []
    for subject, predicate, value in facts_in_text("".join(triples)):
        about, name = make.getOWLNamedIndividual(iri(subject.value)), iri(predicate.value)
        if isinstance(value, Literal):
            kind = value.language or make.getOWLDatatype(iri(value.datatype.value))
            parts = make.getOWLDataProperty(name), about, make.getOWLLiteral(value.value, kind)
            axiom = make.getOWLDataPropertyAssertionAxiom(*parts)
            impossible = make.getOWLClassAssertionAxiom(make.getOWLNothing(), about)
            axioms.append(impossible if _is_malformed(value, axiom) else axiom)
        elif predicate == RDF.type:
            axioms.append(make.getOWLClassAssertionAxiom(make.getOWLClass(iri(value.value)), about))
        else:
            other = make.getOWLNamedIndividual(iri(value.value))
            edge = make.getOWLObjectProperty(name)
            axioms.append(make.getOWLObjectPropertyAssertionAxiom(edge, about, other))
    return axioms


def _is_malformed(value: Literal, axiom: Any) -> bool:
    malformed = owl("HermiT.datatypes.MalformedLiteralException")
    try:
        owl("HermiT.datatypes.DatatypeRegistry").parseLiteral(value.value, value.datatype.value)
    except malformed:
        with suppress(malformed):  # It may only be too precise, and then is shown in another form.
            return follows([axiom], None)
        return True
    except owl("HermiT.datatypes.UnsupportedDatatypeException"):
        pass
    return False
