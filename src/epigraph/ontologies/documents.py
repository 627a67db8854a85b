"""One ontology document, in any syntax, as triples."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, Triple

from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import OWL, RDF, RDFS
from epigraph.ontologies.syntaxes import Syntax, Unreadable, recognise
from epigraph.reasoning.hermit.client import Hermit, document_of

MAX_MB = 1024
DECLARATIONS = {
    OWL.Class,
    OWL.ObjectProperty,
    OWL.DatatypeProperty,
    OWL.AnnotationProperty,
    OWL.NamedIndividual,
    RDFS.Datatype,
}
_RDF = {
    Syntax.RDF_XML: RdfFormat.RDF_XML,
    Syntax.TURTLE: RdfFormat.TRIG,
    Syntax.N_QUADS: RdfFormat.N_QUADS,
    Syntax.JSON_LD: RdfFormat.JSON_LD,
}


@dataclass(frozen=True)
class Document:
    """`place` is a path, the address of what was fetched, or empty for what no file holds.

    `guessed` are names that it does not declare, and whose kind was told from their use.
    `source` is its text, if the OWL API made the triples.
    """

    place: Path | str
    facts: list[Fact]
    guessed: list[str] = field(default_factory=list)
    source: bytes = b""

    @cached_property
    def names(self) -> list[str]:
        """Its ontology IRI, then its version IRI."""
        headers = [s for s, p, o in self.facts if o == OWL.Ontology and p == RDF.type]
        imported = self.imports
        own = [each for each in headers if each.value not in imported] or headers
        versions = [o for s, p, o in self.facts if p == OWL.versionIRI and s in own]
        return [each.value for each in (*own, *versions) if isinstance(each, NamedNode)]

    @cached_property
    def imports(self) -> list[str]:
        return sorted({o.value for _, p, o in self.facts if p == OWL.imports})


def declarations_in(facts: list[Fact]) -> list[Fact]:
    return [f for f in facts if f[2] in DECLARATIONS and f[1] == RDF.type and _is_named(f)]


def bytes_of(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("it is not a file. Name the ontology's main file")
        if path.stat().st_size > MAX_MB << 20:
            raise Unreadable(f"it is over {MAX_MB} MB. Extract a module from it")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"{error.strerror}. Check the path") from None


def read_document(
    data: bytes,
    place: Path | str,
    hermit: Hermit,
    external_entities: bool,
    imported: Callable[[list[str]], list[Fact]],
) -> Document:
    """`imported` gives the triples of some imports, without which Manchester may not parse."""
    base = place.as_uri() if isinstance(place, Path) else place
    syntax, data = recognise(data, base, external_entities)
    guessed: list[str] = []
    source = b"" if syntax in _RDF else data
    try:
        if syntax not in _RDF:
            data, guessed = _converted(data, syntax, base, hermit, imported)
        facts = _facts(data, _RDF.get(syntax, RdfFormat.N_TRIPLES), base)
    except SyntaxError as error:
        fault = " ".join(error.msg.split())[:300].rstrip(".")
        if "LoadDocumentCallback" in fault:
            fault = "its @context is on the network, and must be in the file"
        raise Unreadable(f"it is not valid {syntax.value}: {fault}. Mend it") from None
    if not facts and syntax is not Syntax.RDF_XML:
        raise Unreadable(f"read as {syntax.value}, it holds no statements. Check the path")
    if source:  # The OWL API types each cell of a list, which Turtle's ( ) could never match.
        facts = [fact for fact in facts if fact[1:] != (RDF.type, RDF.List) or _is_named(fact)]
    return Document(place, facts, guessed, source)


def _is_named(fact: Fact) -> bool:
    return isinstance(fact[0], NamedNode)


def _facts(data: bytes, syntax: RdfFormat, base: str) -> list[Fact]:
    facts: list[Fact] = []
    for quad in pyoxigraph.parse(data, syntax, base_iri=base, rename_blank_nodes=True):
        subject, value = quad.subject, quad.object
        if isinstance(subject, Triple) or isinstance(value, Triple):
            raise SyntaxError("OWL has no triple terms")
        facts.append((subject, quad.predicate, value))
    return list(dict.fromkeys(facts))


def _converted(
    data: bytes,
    syntax: Syntax,
    base: str,
    hermit: Hermit,
    imported: Callable[[list[str]], list[Fact]],
) -> tuple[bytes, list[str]]:
    jvm = f"{__package__}.jvm"
    guessed: list[str] = []
    triples, fault, imports = hermit.ask(f"{jvm}.converting:to_ntriples", data, syntax, base)
    if fault and syntax is Syntax.MANCHESTER:
        known = document_of(declarations_in(imported(imports)))
        triples, fault, guessed = hermit.ask(f"{jvm}.manchester:to_ntriples", data, base, known)
    if fault:
        raise SyntaxError(fault)
    return triples, guessed
