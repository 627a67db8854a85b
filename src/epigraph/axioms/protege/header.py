"""The header of an exported file: which state it shows, and a hash that tells if it was edited."""

import re
from hashlib import sha256

from pyoxigraph import Literal, NamedNode

from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import OWL, RDF

EXPORT = NamedNode("urn:epigraph:export")
_UNSEALED = "0" * 64
_STATE = re.compile(r"revision (\d+), sha256 ([0-9a-f]{64})")


def header(name: NamedNode, revision: int) -> list[Fact]:
    """`revision` is that of the latest edit in force."""
    state = Literal(f"revision {revision}, sha256 {_UNSEALED}")
    return [(name, RDF.type, OWL.Ontology), (name, OWL.versionInfo, state)]


def sealed(document: bytes) -> bytes:
    return document.replace(_UNSEALED.encode(), sha256(document).hexdigest().encode(), 1)


def is_untouched_export(document: bytes) -> bool:
    """Exports without a hash are known by their header alone."""
    if not (state := re.search(_STATE.pattern.encode(), document)):
        return not document or EXPORT.value.encode() in document[:4096]
    return sealed(document.replace(state[2], _UNSEALED.encode(), 1)) == document


def is_export(names: list[str]) -> bool:
    return any(name.startswith(EXPORT.value) for name in names)


def revision_of(facts: list[Fact]) -> int:
    states = (_STATE.fullmatch(value.value) for _, p, value in facts if p == OWL.versionInfo)
    return max((int(state[1]) for state in states if state), default=0)
