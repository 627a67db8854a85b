"""Python values as RDF terms, and back."""

import hashlib
import re
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from epigraph.kg.vocabulary import XSD

Subject = NamedNode | BlankNode
Term = Subject | Literal
Value = Term | str | int | float | bool | datetime
Fact = tuple[Subject, NamedNode, Term]
Description = dict[NamedNode, set[Term]]

# What XML 1.0 cannot hold: HermiT throws on it, and RDF/XML could not export it.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_READERS: dict[NamedNode, Callable[[str], Any]] = {
    XSD.integer: int,
    XSD.double: float,
    XSD.boolean: "true".__eq__,
    XSD.dateTime: datetime.fromisoformat,
}


def to_term(value: Value) -> Term:
    """Times are cut to milliseconds, which is all that HermiT reads.

    >>> to_term(datetime(2026, 3, 1, 9, 30, 0, 120999, UTC)).value
    '2026-03-01T09:30:00.12Z'
    """
    if isinstance(value, NamedNode | Literal | BlankNode):
        return value
    if isinstance(value, datetime):
        stamp = value.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="milliseconds")
        # The store keeps the canonical form, so an unchanged time must compare equal to it.
        return Literal(stamp.rstrip("0").rstrip(".") + "Z", datatype=XSD.dateTime)
    return Literal(value)


def to_python(term: Term | None) -> Any:
    """A literal's value; anything else as it is."""
    if isinstance(term, Literal):
        return _READERS.get(term.datatype, str)(term.value)
    return term


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()


def mint(kind: str, *key: object) -> NamedNode:
    """The IRI of an individual: the same for the same key, and random without one."""
    return NamedNode(f"urn:epigraph:{kind}:{digest(*key or [uuid.uuid4()])[:20]}")


def now() -> datetime:
    return datetime.now(UTC)
