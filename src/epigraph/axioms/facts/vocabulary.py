"""The user's terms, by the names that people write for them."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, unquote

from pyoxigraph import BlankNode, Literal, NamedNode

from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import by_subject
from epigraph.kg.statements import facts_in_statements
from epigraph.kg.terms import Fact, Term
from epigraph.kg.vocabulary import OWL, RDF, RDFS, RESERVED, SKOS, THING
from epigraph.reasoning.hermit.sentences import local_name

PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty)
_NOT_OF_A_NAME = re.compile(r"[\s_-]+")


class Ambiguous(Exception):
    """Several terms go by one name."""


def name_key(name: str) -> str:
    """
    >>> name_key("Birth_year") == name_key("birthYear") == name_key("birth year")
    True
    """
    return _NOT_OF_A_NAME.sub("", name).casefold()


def thing_named(name: str) -> NamedNode:
    """
    >>> thing_named("Ada  Lovelace").value
    'urn:thing:ada-lovelace'
    """
    slug = _NOT_OF_A_NAME.sub("-", name.strip()).casefold()
    return THING["".join(each if each.isalnum() else quote(each, safe="") for each in slug)]


def plain_name(iri: NamedNode) -> str:
    """For what has no label."""
    if iri.value.startswith(THING.base):
        return unquote(iri.value.removeprefix(THING.base)).replace("-", " ")
    return local_name(iri.value)


class Vocabulary:
    def __init__(self, own: OwnOntology) -> None:
        self._prefixes = own.prefixes
        self._described = by_subject(facts_in_statements(own.axioms))
        self._named: dict[str, set[NamedNode]] = defaultdict(set)
        for term in self._described:
            if isinstance(term, NamedNode):
                for name in (plain_name(term), *(label.value for label in self._labels(term))):
                    self._named[name_key(name)].add(term)

    def is_a(self, term: Term, *kinds: NamedNode) -> bool:
        types = self._values(term, RDF.type)
        types = types | {OWL.Class} if RDFS.Class in types else types
        if OWL.NamedIndividual in kinds and any(not t.value.startswith(RESERVED) for t in types):
            return True
        return not types.isdisjoint(kinds)

    def find(self, name: str, *kinds: NamedNode) -> NamedNode | None:
        """The term of one of these kinds that has this label, local name, prefixed name or IRI."""
        iri = self.iri_in(name)
        found = [iri] if iri else sorted(self._named.get(name_key(name), ()), key=str)
        if len(found := [term for term in found if self.is_a(term, *kinds)]) > 1:
            options = " or ".join(term.value for term in found[:3])
            raise Ambiguous(f"“{name}” could be {options}; write it with its prefix or IRI")
        return next(iter(found), None)

    def individual(self, name: str) -> NamedNode:
        """One of the ontology's, or else the thing of that name."""
        return self.iri_in(name) or self.find(name, OWL.NamedIndividual) or thing_named(name)

    def iri_in(self, text: str) -> NamedNode | None:
        prefix, colon, local = text.removeprefix("<").removesuffix(">").partition(":")
        with suppress(ValueError):
            if colon and prefix in self._prefixes:
                return NamedNode(self._prefixes[prefix] + local)
            if prefix in ("http", "https", "urn", "mailto"):
                return NamedNode(f"{prefix}:{local}")
        return None

    def datatype_of(self, attribute: Term) -> NamedNode | None:
        """The datatype that its range is, or restricts."""
        for each in sorted(self._values(attribute, RDFS.range), key=str):
            steps = {each} | self._values(each, OWL.equivalentClass)
            bases = {base for step in steps for base in self._values(step, OWL.onDatatype)}
            if isinstance(datatype := min(bases or {each}, key=str), NamedNode):
                return datatype
        return None

    def sentence(self, fact: Fact) -> str:
        subject, predicate, value = map(self._name, fact)
        return f"{subject} is {value}" if fact[1] == RDF.type else f"{subject}: {predicate} {value}"

    def _name(self, term: Term) -> str:
        if isinstance(term, Literal | BlankNode):
            return term.value
        english_first = sorted(self._labels(term), key=lambda x: (x.language or "en")[:2] != "en")
        return english_first[0].value if english_first else plain_name(term)

    def _labels(self, term: Term) -> list[Literal]:
        labels = self._values(term, RDFS.label) | self._values(term, SKOS.prefLabel)
        return sorted((each for each in labels if isinstance(each, Literal)), key=str)

    def _values(self, term: Term, predicate: NamedNode) -> set[Term]:
        if isinstance(term, Literal):
            return set()
        return self._described.get(term, {}).get(predicate, set())


vocabulary_of = lru_cache(maxsize=1)(Vocabulary)
