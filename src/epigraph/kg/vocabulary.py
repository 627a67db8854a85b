"""The namespaces of the graph's terms."""

from pyoxigraph import NamedNode


class Namespace:
    """Gives a term for each attribute.

    >>> EG.Claim.value
    'urn:epigraph:ontology#Claim'
    """

    def __init__(self, base: str) -> None:
        self.base = base

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self[name]
        setattr(self, name, term)
        return term

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self.base + name)


EG = Namespace("urn:epigraph:ontology#")
GATE = Namespace("urn:epigraph:gate#")
GRAPH = Namespace("urn:epigraph:graph:")  # the named graphs that derive from the rest
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SH = Namespace("http://www.w3.org/ns/shacl#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
THING = Namespace("urn:thing:")  # what notes are about
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

# The start of each of our own IRIs, of terms and of individuals.
OURS = "urn:epigraph:"
# The namespaces of the language itself.
RESERVED = (OWL.base, RDF.base, RDFS.base, XSD.base)

PREFIXES = {
    "eg": EG.base,
    "graph": GRAPH.base,
    "owl": OWL.base,
    "prov": PROV.base,
    "rdf": RDF.base,
    "rdfs": RDFS.base,
    "skos": SKOS.base,
    "thing": THING.base,
    "xsd": XSD.base,
}


def expand(name: str) -> NamedNode:
    """Read a prefixed name or a full IRI; raise ValueError if it is neither.

    >>> expand("prov:used").value
    'http://www.w3.org/ns/prov#used'
    """
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local if prefix in PREFIXES else name)


def shorten(iri: str) -> str:
    """The inverse of `expand`.

    >>> shorten(EG.text.value)
    'eg:text'
    """
    for prefix, base in PREFIXES.items():
        if iri.startswith(base):
            return f"{prefix}:{iri.removeprefix(base)}"
    return iri
