"""What the JVM sends back: a survey of an ontology before any reasoning, and what follows."""

from dataclasses import dataclass, field

from epigraph.api.operations.ontology_results import Explanation, Individual, Placement, Relation

ELK, HERMIT = "ELK", "HermiT"


@dataclass
class Survey:
    reasoner: str
    ignored: int
    outside_dl: list[str] = field(default_factory=list)
    undeclared: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    opaque: list[str] = field(default_factory=list)


@dataclass
class Inferred:
    """`empty` is None for an inconsistent ontology, of which nothing more is said."""

    empty: list[str] | None
    labels: dict[str, str] = field(default_factory=dict)
    classes: list[Placement] = field(default_factory=list)
    properties: list[Placement] = field(default_factory=list)
    individuals: list[Individual] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
