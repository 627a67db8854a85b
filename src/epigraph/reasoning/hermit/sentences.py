"""OWL API axioms as plain sentences, with labels in place of IRIs."""

import re
from typing import Any

from epigraph.kg.vocabulary import OWL, RDFS, SKOS, XSD, shorten
from epigraph.reasoning.hermit.owlapi import iri_of, kind_of, owl

_PAIR = ("Subject", "Property", "Object")
_COUNTED = ("Property", "Cardinality", "Filler")
_FILLED = ("Property", "Filler")

# For each kind of axiom or expression: its wording, and the getters that fill it.
_FORMS: dict[str, tuple[str, ...]] = {
    "ClassAssertion": ("{} is {}", "Individual", "ClassExpression"),
    "ObjectPropertyAssertion": ("{} {} {}", *_PAIR),
    "DataPropertyAssertion": ("{} has {} {}", *_PAIR),
    "NegativeObjectPropertyAssertion": ("it is false that {} {} {}", *_PAIR),
    "NegativeDataPropertyAssertion": ("it is false that {} has {} {}", *_PAIR),
    "SameIndividual": ("{} are one thing", "Individuals"),
    "DifferentIndividuals": ("{} are different things", "Individuals"),
    "SubClassOf": ("whatever is {} is {}", "SubClass", "SuperClass"),
    "EquivalentClasses": ("{} are the same", "ClassExpressions"),
    "DisjointClasses": ("nothing is more than one of {}", "ClassExpressions"),
    "DisjointUnion": ("to be {} is to be exactly one of {}", "OWLClass", "ClassExpressions"),
    "HasKey": ("whatever is {} is identified by {}", "ClassExpression", "PropertyExpressions"),
    "ObjectPropertyDomain": ("whatever {} something is {}", "Property", "Domain"),
    "DataPropertyDomain": ("whatever has {} is {}", "Property", "Domain"),
    "ObjectPropertyRange": ("the value of {} is always {}", "Property", "Range"),
    "DataPropertyRange": ("the value of {} is always {}", "Property", "Range"),
    "SubObjectPropertyOf": ("{} implies {}", "SubProperty", "SuperProperty"),
    "SubDataPropertyOf": ("{} implies {}", "SubProperty", "SuperProperty"),
    "SubPropertyChainOf": ("{}, in that order, imply {}", "PropertyChain", "SuperProperty"),
    "EquivalentObjectProperties": ("{} are the same", "Properties"),
    "EquivalentDataProperties": ("{} are the same", "Properties"),
    "DisjointObjectProperties": ("no pair is joined by more than one of {}", "Properties"),
    "DisjointDataProperties": ("no pair is joined by more than one of {}", "Properties"),
    "InverseObjectProperties": ("{} is the inverse of {}", "FirstProperty", "SecondProperty"),
    "FunctionalObjectProperty": ("nothing has more than one value of {}", "Property"),
    "FunctionalDataProperty": ("nothing has more than one value of {}", "Property"),
    "InverseFunctionalObjectProperty": ("no two things share a value of {}", "Property"),
    "TransitiveObjectProperty": ("{} is transitive", "Property"),
    "SymmetricObjectProperty": ("{} always holds both ways", "Property"),
    "AsymmetricObjectProperty": ("{} never holds both ways", "Property"),
    "ReflexiveObjectProperty": ("everything {} itself", "Property"),
    "IrrefexiveObjectProperty": ("nothing {} itself", "Property"),  # The OWL API's spelling.
    "DatatypeDefinition": ("{} means {}", "Datatype", "DataRange"),
    "Rule": ("if {}, then {}", "Body", "Head"),
    "AnnotationAssertion": ("{} has {} {}", "Subject", "Property", "Value"),
    "ObjectIntersectionOf": ("both {}", "Operands"),
    "ObjectUnionOf": ("at least one of {}", "Operands"),
    "ObjectComplementOf": ("not {}", "Operand"),
    "ObjectOneOf": ("one of {}", "Individuals"),
    "ObjectSomeValuesFrom": ("something that {} some {}", *_FILLED),
    "ObjectAllValuesFrom": ("something that {} only {}", *_FILLED),
    "ObjectHasValue": ("something that {} {}", *_FILLED),
    "ObjectHasSelf": ("something that {} itself", "Property"),
    "ObjectMinCardinality": ("something that {} at least {} {}", *_COUNTED),
    "ObjectMaxCardinality": ("something that {} at most {} {}", *_COUNTED),
    "ObjectExactCardinality": ("something that {} exactly {} {}", *_COUNTED),
    "DataSomeValuesFrom": ("something that has as {} some {}", *_FILLED),
    "DataAllValuesFrom": ("something that has as {} only {}", *_FILLED),
    "DataHasValue": ("something that has {} {}", *_FILLED),
    "DataMinCardinality": ("something that has as {} at least {} {}", *_COUNTED),
    "DataMaxCardinality": ("something that has as {} at most {} {}", *_COUNTED),
    "DataExactCardinality": ("something that has as {} exactly {} {}", *_COUNTED),
    "DataIntersectionOf": ("both {}", "Operands"),
    "DataUnionOf": ("at least one of {}", "Operands"),
    "DataComplementOf": ("not {}", "DataRange"),
    "DataOneOf": ("one of {}", "Values"),
    "DatatypeRestriction": ("{} {}", "Datatype", "FacetRestrictions"),
}
# Inside another expression these are put in brackets, so that it is clear where they end.
_LISTS = re.compile("IntersectionOf|UnionOf|OneOf")
_NAMES = {OWL.Thing.value: "thing", OWL.Nothing.value: "impossible", RDFS.Literal.value: "value"}
_PLAIN = {XSD.integer.value, XSD.decimal.value, XSD.boolean.value}


def local_name(iri: str) -> str:
    """
    >>> [local_name(each) for each in ("http://x.org/a#B", "http://x.org/B/", "urn:x:1")]
    ['B', 'B', 'urn:x:1']
    """
    return re.split("[#/]", iri.rstrip("#/"))[-1]


class Verbaliser:
    """Labels come from the first of the ontologies that has one."""

    def __init__(self, *ontologies: Any) -> None:
        self._ontologies = ontologies
        self._labels: dict[Any, str | None] = {}

    def label(self, entity: Any) -> str:
        """Without quotes; an entity with no label goes by the end of its IRI."""
        return self._label(entity.getIRI()) or _short(iri_of(entity))

    def name(self, entity: Any) -> str:
        return self._name(entity.getIRI())

    def sentence(self, part: Any, inner: bool = False) -> str:
        """What has no wording here is shown in OWL's functional syntax."""
        kind = kind_of(part)
        if form := _FORMS.get(kind):
            wording, *getters = form
            nested = not hasattr(part, "getAxiomType")
            words = wording.format(
                *(self.sentence(getattr(part, f"get{getter}")(), nested) for getter in getters)
            )
            return f"({words})" if inner and _LISTS.search(kind) else words
        if kind == "Declaration":
            entity = part.getEntity()
            return f"{self.name(entity)} is declared ({entity.getEntityType().getPrintName()})"
        if isinstance(part, owl("owlapi.model.IRI")):
            return self._name(part)
        if hasattr(part, "getIRI"):
            return self.name(part)
        if hasattr(part, "iterator"):
            *most, last = [self.sentence(each, inner=True) for each in part] or ["nothing"]
            return f"{', '.join(most)} and {last}" if most else last
        return self._other(part)

    def _other(self, part: Any) -> str:
        if hasattr(part, "getFacet"):
            return f"{part.getFacet().getSymbolicForm()} {self._other(part.getFacetValue())}"
        if hasattr(part, "getInverse"):
            return f"inverse {self.sentence(part.getInverse())}"
        if hasattr(part, "getAllArguments"):
            arguments = ", ".join(map(self.sentence, part.getAllArguments()))
            return f"{self.sentence(part.getPredicate())}({arguments})"
        if hasattr(part, "getID"):
            return "something unnamed"
        if hasattr(part, "getLang"):
            return _literal(part)
        return str(part)

    def _name(self, iri: Any) -> str:
        if not iri.isReservedVocabulary() and (label := self._label(iri)):
            return f"“{label}”"
        return _NAMES.get(str(iri)) or _short(str(iri))

    def _label(self, iri: Any) -> str | None:
        if iri not in self._labels:
            found = (_best_label(ontology, iri) for ontology in self._ontologies)
            self._labels[iri] = next(filter(None, found), None)
        return self._labels[iri]


def _best_label(ontology: Any, iri: Any) -> str | None:
    """One in English or with no language. In another, the IRI may well be the clearer name."""
    ranked = [
        (str(value.getLang())[:2] not in ("", "en"), kind, str(value.getLiteral()))
        for axiom in ontology.getAnnotationAssertionAxioms(iri)
        if (kind := iri_of(axiom.getProperty())) in (RDFS.label.value, SKOS.prefLabel.value)
        and hasattr(value := axiom.getValue(), "getLang")
    ]
    if not ranked or (min(ranked)[0] and local_name(str(iri)).isalpha()):
        return None
    return min(ranked)[2]


def _short(iri: str) -> str:
    return shorten(iri) if shorten(iri) != iri else local_name(iri)


def _literal(literal: Any) -> str:
    text, datatype = str(literal.getLiteral()), iri_of(literal.getDatatype())
    if datatype in _PLAIN:
        return text
    if literal.hasLang():
        return f'"{text}"@{literal.getLang()}'
    is_text = literal.isRDFPlainLiteral() or datatype == XSD.string.value
    return f'"{text}"' if is_text else f'"{text}"^^{_short(datatype)}'
