"""What the user's statements may say of our names. `jvm/reach.py` checks what follows from them."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode

from epigraph.kg.schema import Schema
from epigraph.kg.statements import Statement, facts_in_text, is_shape
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import EG, OURS, OWL, PROV, RDF, RDFS, SH, SKOS, shorten

# The records that the user's shapes may hold to more than ours do.
GOVERNABLE = {EG.Source, EG.Passage, EG.Claim, EG.Memo}
TARGETS = {SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf}

_KINDS = {OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty}
_TELLTALES = (OURS, PROV.base, SKOS.base, OWL.topObjectProperty.value, OWL.imports.value)


def trespasses(statements: Iterable[Statement], schema: Schema) -> list[str]:
    found: set[str] = set()
    declared: list[Fact] = []
    for statement in statements:
        if any(each in statement for each in _TELLTALES):
            check = _in_shape if is_shape(statement) else _in_axiom
            for fact in facts_in_text(statement):
                found.update(check(fact, schema))
                declared += [fact] if fact[1] == RDF.type and fact[2] in _KINDS else []
    return sorted(found.union(_redeclared(declared, schema)))


def _is_ours(term: object) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(OURS)


def _in_axiom(fact: Fact, schema: Schema) -> Iterator[str]:
    subject, predicate, value = fact
    is_class = not isinstance(value, Literal) and OWL.Class in schema.types_of(value)
    for term in filter(_is_ours, (subject, predicate, None if is_class else value)):
        assert term is not None
        yield (
            f"{shorten(term.value)} is Epigraph's own. Your statements can build on its classes, "
            "but cannot change them, or use its properties or records."
        )
    if predicate == RDF.type and _is_ours(value) and value != EG.Concept:
        yield f"Only Epigraph can make an individual of {shorten(value.value)}."
    if value == OWL.topObjectProperty and predicate != RDFS.subPropertyOf:
        yield "owl:topObjectProperty reaches Epigraph's records. Use a property of your own."
    if predicate == OWL.imports:
        yield f"owl:imports is followed only in a file. Use `onto import` for {value.value}."


def _in_shape(fact: Fact, _: Schema) -> Iterator[str]:
    subject, predicate, value = fact
    if _is_ours(subject):
        yield f"{shorten(subject.value)} is Epigraph's own. Give the shape a name of yours."
    if predicate in TARGETS and _is_ours(value) and not governs_records(fact):
        kinds = ", ".join(sorted(shorten(each.value) for each in GOVERNABLE))
        yield f"A shape cannot target {shorten(value.value)}. Of Epigraph's, it can be {kinds}."


def governs_records(fact: Fact) -> bool:
    return fact[1] == SH.targetClass and fact[2] in GOVERNABLE


def _redeclared(declared: list[Fact], schema: Schema) -> Iterator[str]:
    """PROV-O itself gives some terms a second kind, so that passes beside the right one."""
    rightly = {term for term, _, kind in declared if kind in schema.types_of(term)}
    for term, _, kind in declared:
        if term in schema.described and term not in rightly:
            yield f"Epigraph uses {shorten(term.value)}, and not as an {shorten(kind.value)}."
