"""One version of a carrier, as a Python record and as triples."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, cast

from pyoxigraph import NamedNode

from epigraph.evaluation.records import storable
from epigraph.kg.change import Properties
from epigraph.kg.node import Node
from epigraph.kg.terms import digest
from epigraph.kg.vocabulary import EG

CarrierType = Literal["knowledge", "skill", "tool"]
Origin = Literal["personal", "shipped", "learned"]

LONGEST_NAME = 64


@dataclass(frozen=True, slots=True)
class Carrier:
    """`iri` and `version` are given by the registry; a draft can be routed without them."""

    name: str
    # What it is for and when to use it. Tasks are compared with this and with `examples`.
    description: str
    # A tool's is a Python program that reads the task from `task.txt` and prints its result.
    content: str
    type: CarrierType = "skill"
    domain: str = "general"
    triggers: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    # Each is KEY=VALUE. For each key, the caller's context must have one of the values.
    constraints: tuple[str, ...] = ()
    provider: str | None = None
    project: str | None = None
    origin: Origin = "learned"
    iri: NamedNode | None = None
    version: int = 0


def name_from(words: str) -> str:
    """A name that a SKILL.md may have.

    >>> name_from("Use pnpm, not npm!"), name_from("Café menu")
    ('use-pnpm-not-npm', 'cafe-menu')
    """
    plain = "".join(c for c in unicodedata.normalize("NFKD", words) if not unicodedata.combining(c))
    name = "-".join(re.findall("[a-z0-9]+", plain.lower()))[:LONGEST_NAME].rstrip("-")
    return name or f"skill-{digest(words)[:8]}"


def properties_of(carrier: Carrier) -> Properties:
    """All that it says of itself, with secrets masked."""
    return {
        EG.carrierType: EG[carrier.type],
        EG.carrierOrigin: EG[carrier.origin],
        EG.carrierDomain: storable(carrier.domain),
        EG.purpose: storable(carrier.description),
        EG.text: storable(carrier.content),
        EG.trigger: list(map(storable, carrier.triggers)),
        EG.exampleTask: list(map(storable, carrier.examples)),
        EG.contextConstraint: list(map(storable, carrier.constraints)),
        EG.provider: storable(carrier.provider) if carrier.provider else None,
    }


def carrier_from(node: Node, project: str | None) -> Carrier:
    return Carrier(
        name=node[EG.carrierName],
        description=node[EG.purpose],
        content=node[EG.text],
        type=cast(CarrierType, local_name(node[EG.carrierType])),
        domain=node[EG.carrierDomain],
        triggers=tuple(node.all(EG.trigger)),
        examples=tuple(node.all(EG.exampleTask)),
        constraints=tuple(node.all(EG.contextConstraint)),
        provider=node[EG.provider],
        project=project,
        origin=cast(Origin, local_name(node[EG.carrierOrigin])),
        iri=node.iri,
        version=node[EG.carrierVersion],
    )


def local_name(code: NamedNode) -> str:
    return code.value.removeprefix(EG.base)
