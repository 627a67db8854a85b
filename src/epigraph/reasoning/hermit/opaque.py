"""HermiT's view of data that it would throw on, or misjudge.

A datatype that it lacks is opaque: some set of values, of which it knows only the name. Each
restriction of it is another such set. Its literals are unknown values, except that days, months
and years with no time zone are told apart by their spelling.
"""

import re
from typing import Any

import jpype

from epigraph.kg.terms import digest
from epigraph.kg.vocabulary import RDF, XSD
from epigraph.reasoning.hermit.owlapi import (
    factory,
    iri,
    iri_of,
    java_set,
    kind_of,
    ontology_of,
    owl,
)

_TIMES = (XSD.dateTime.value, XSD.dateTimeStamp.value)
_CALENDAR = {XSD[name].value for name in ("date", "gYear", "gYearMonth", "gMonthDay")}
_ZONELESS = re.compile("[0-9-]+")
_PAST_MILLISECONDS = re.compile(r"(?<=:\d\d\.\d{3})\d+")
# HermiT's strings cannot hold these, so it would call them outside xsd:string.
_NOT_ITS_CHARACTER = re.compile("[\r\U00010000-\U0010ffff]")
_PRIVATE_USE = range(0xE000, 0xF900)
# For each datatype that it has, what shows that a literal must be rewritten.
_ODD = {
    **dict.fromkeys(_TIMES, _PAST_MILLISECONDS),
    **dict.fromkeys((XSD.string.value, RDF.PlainLiteral.value), _NOT_ITS_CHARACTER),
}


def opaque_datatypes(ontology: Any) -> list[str]:
    """The datatypes that logical axioms use, that HermiT lacks and the ontology does not define."""
    return sorted(iri_of(each) for each in _lacking(ontology) if _logical_uses(ontology, each))


def hermit_view(ontology: Any) -> Any:
    """The ontology itself, unless some axiom must be rewritten."""
    lacking = set(_lacking(ontology))
    doubted = {axiom for each in lacking for axiom in _logical_uses(ontology, each)}
    for datatype in ontology.getDatatypesInSignature():
        odd = _ODD.get(iri_of(datatype))
        if odd and odd.search(str(uses := _logical_uses(ontology, datatype))):
            doubted.update(axiom for axiom in uses if odd.search(str(axiom)))
    if not doubted:
        return ontology

    def restriction(part: Any) -> Any:
        if kind_of(part) == "DatatypeRestriction" and part.getDatatype() in lacking:
            return factory().getOWLDatatype(iri(f"urn:epigraph:opaque:{digest(part)}"))
        return None

    def literal(part: Any) -> Any:
        text, datatype = str(part.getLiteral()), part.getDatatype()
        if iri_of(datatype) in _CALENDAR and _ZONELESS.fullmatch(text):
            code = f"{text} {datatype}".encode().hex()  # Distinct, and no number, time or string.
            return factory().getOWLLiteral(code, factory().getOWLDatatype(iri(XSD.hexBinary.value)))
        if datatype in lacking:  # HermiT tells such values apart by their text alone.
            return factory().getOWLLiteral(f"{text} {datatype}", datatype)
        if iri_of(datatype) in _TIMES:
            return factory().getOWLLiteral(_PAST_MILLISECONDS.sub("", text), datatype)
        text = _NOT_ITS_CHARACTER.sub(_stand_in, text)
        return factory().getOWLLiteral(text, part.getLang() if part.hasLang() else datatype)

    rewritten = _replaced(_replaced(doubted, "OWLDataRange", restriction), "OWLLiteral", literal)
    axioms = java_set(ontology.getAxioms())
    axioms.removeAll(java_set(doubted))
    axioms.addAll(rewritten)
    return ontology_of(axioms)


def _stand_in(found: re.Match[str]) -> str:
    return chr(_PRIVATE_USE[ord(found[0]) % len(_PRIVATE_USE)])


def _lacking(ontology: Any) -> list[Any]:
    return [
        datatype
        for datatype in ontology.getDatatypesInSignature()
        if not datatype.isBuiltIn() and ontology.getDatatypeDefinitions(datatype).isEmpty()
    ]


def _logical_uses(ontology: Any, datatype: Any) -> Any:
    uses = ontology.getReferencingAxioms(datatype)
    uses.retainAll(ontology.getLogicalAxioms())
    return uses


def _replaced(axioms: Any, kind: str, replace: Any) -> Any:
    """The axioms, with `replace` applied to each part of that kind. None keeps a part."""
    everywhere = jpype.JClass("com.google.common.base.Predicates").alwaysTrue()
    function = jpype.JProxy("com.google.common.base.Function", {"apply": replace})
    transformer = owl("owlapi.util.OWLObjectTransformer")(
        everywhere, function, factory(), owl(f"owlapi.model.{kind}").class_
    )
    result = java_set(axioms)
    for change in transformer.change(ontology_of(axioms)):
        (result.add if change.isAddAxiom() else result.remove)(change.getAxiom())
    return result
