"""RDF as people write it, brought to the form in which the OWL API reads all of it as OWL."""

from collections import Counter, defaultdict

from pyoxigraph import BlankNode, Literal, NamedNode

from epigraph.kg.schema import by_subject
from epigraph.kg.terms import Fact, Term
from epigraph.kg.vocabulary import OWL, RDF, RDFS, XSD, shorten
from epigraph.ontologies.documents import DECLARATIONS

_JOINS_PROPERTIES = {OWL.equivalentProperty, OWL.propertyDisjointWith, RDFS.subPropertyOf}
_JOINS_CLASSES = {OWL.equivalentClass, OWL.disjointWith}
_BUILT_IN_ANNOTATIONS = (RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy)
_GIVES_VALUES = {RDFS.range, OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.onDataRange}
_PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
_EXPRESSION_KINDS = {OWL.Class, OWL.Restriction, OWL.DataRange, RDFS.Class, RDFS.Datatype, RDF.List}
_CONDITIONS = {
    OWL[name]
    for name in (
        *("intersectionOf", "unionOf", "complementOf", "oneOf"),
        *("someValuesFrom", "allValuesFrom", "hasValue", "hasSelf"),
        *("cardinality", "minCardinality", "maxCardinality", "qualifiedCardinality"),
        *("minQualifiedCardinality", "maxQualifiedCardinality"),
    )
}
_EXPRESSION_PARTS = _CONDITIONS | {
    RDF.first,
    RDF.rest,
    OWL.onProperty,
    OWL.onClass,
    OWL.onDataRange,
}


def overloaded_expressions(facts: list[Fact]) -> list[str]:
    """An expression has one condition. Of several, the OWL API reads one and says nothing."""
    conditions: dict[Term, list[str]] = defaultdict(list)
    for subject, predicate, _ in facts:
        if predicate in _CONDITIONS and isinstance(subject, BlankNode):
            conditions[subject].append(shorten(predicate.value))
    overloaded = {node: " and ".join(sorted(its)) for node, its in conditions.items() if its[1:]}
    users = (fact for fact in facts if fact[2] in overloaded) if overloaded else ()
    return [
        f"{'[]' if isinstance(user, BlankNode) else user.value} {shorten(link.value)} "
        f"one expression with {overloaded[node]}"
        for user, link, node in users
    ]


def missing_declarations(facts: list[Fact]) -> list[Fact]:
    """For terms that OWL axioms use and nothing declares: the kind that their use shows."""
    declared: dict[Term, set[Term]] = defaultdict(set)
    for term, predicate, kind in facts:
        if predicate == RDF.type and kind in DECLARATIONS:
            declared[term].add(kind)
    joined: dict[Term, set[Term]] = defaultdict(set)
    properties, classes, with_data = set[Term](), set[Term](), set[Term]()
    for subject, predicate, value in facts:
        if predicate in _JOINS_PROPERTIES or predicate == OWL.onProperty:
            joined[subject].add(value)
            joined[value].add(subject)
            properties |= {subject, value}
        elif predicate in _JOINS_CLASSES and RDFS.Datatype not in declared[subject]:
            classes |= {subject, value}
        elif predicate in (RDFS.domain, RDFS.range) or value == OWL.FunctionalProperty:
            properties.add(subject)
        if predicate in _GIVES_VALUES and _is_data(value, declared[value]):
            with_data.add(subject)
        elif isinstance(value, Literal):
            with_data.add(predicate)
    for each in _BUILT_IN_ANNOTATIONS:
        declared[each].add(OWL.AnnotationProperty)

    def kind_of(term: Term) -> NamedNode:
        family, seen = [term], {term}
        for each in family:  # The nearest property that has a kind decides.
            if kind := next((k for k in _PROPERTY_KINDS if k in declared[each]), None):
                return kind
            family += sorted(joined[each] - seen, key=str)
            seen |= joined[each]
        return OWL.DatatypeProperty if with_data & seen else OWL.ObjectProperty

    kinds = {
        each: kind_of(each) for each in properties if declared[each].isdisjoint(_PROPERTY_KINDS)
    }
    kinds |= {each: OWL.Class for each in classes if not declared[each]}
    named = ((term, kind) for term, kind in kinds.items() if isinstance(term, NamedNode))
    return [(term, RDF.type, kind) for term, kind in named if not _is_built_in(term)]


def _is_data(term: Term, kinds: set[Term]) -> bool:
    if isinstance(term, Literal) or RDFS.Datatype in kinds:
        return True
    return term.value.startswith(XSD.base) or term in (RDFS.Literal, RDF.langString)


def _is_built_in(term: NamedNode) -> bool:
    return term.value.startswith((OWL.base, RDF.base, RDFS.base, XSD.base))


def without_unused_expressions(facts: list[Fact]) -> list[Fact]:
    """An unnamed class expression that no axiom uses says nothing."""
    uses = Counter[Term](value for _, _, value in facts if isinstance(value, BlankNode))
    expressions = {
        node: parts
        for node, parts in by_subject(f for f in facts if isinstance(f[0], BlankNode)).items()
        if parts.keys() - {RDF.type} <= _EXPRESSION_PARTS
        and parts.get(RDF.type, set()) <= _EXPRESSION_KINDS
    }
    unused = [node for node in expressions if not uses[node]]
    for node in unused:
        for value in (each for values in expressions[node].values() for each in values):
            if isinstance(value, BlankNode):
                uses[value] -= 1
                unused += [value] if not uses[value] and value in expressions else []
    gone = set(unused)
    return [fact for fact in facts if fact[0] not in gone]
