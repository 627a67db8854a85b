"""The user's own ontology. It is not stored as such: it is what the edits in force add up to."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pyoxigraph import Literal, NamedNode

from epigraph.kg.node import Node
from epigraph.kg.schema import by_subject
from epigraph.kg.statements import Statement, facts_in_statements, is_shape, line_of
from epigraph.kg.store import Store
from epigraph.kg.terms import Description, Fact, Subject, digest
from epigraph.kg.vocabulary import EG, GATE, OWL, PREFIXES, RDF, RDFS


@dataclass(frozen=True)
class Edit:
    record: Node
    adds: frozenset[Statement]
    removes: frozenset[Statement]

    @classmethod
    def of(cls, record: Node, attached: Description) -> Self:
        texts = Node(record.iri, attached)
        adds, removes = ((texts[key] or "").split("\n\n") for key in (GATE.adds, GATE.removes))
        return cls(record, *(frozenset(f"{s}\n" for s in side if s) for side in (adds, removes)))

    @classmethod
    def read(cls, store: Store, iri: NamedNode) -> Self:
        return cls.of(store.node(iri), store.describe(iri, GATE.attached))

    @cached_property
    def number(self) -> int:
        """One that still waits would come last."""
        return int(self.record[EG.editNumber] or sys.maxsize)

    @cached_property
    def origin(self) -> str:
        """Of edits with one origin, only the latest counts."""
        return str(self.record[EG.importOf] or self.record.iri.value)

    @cached_property
    def shapes(self) -> frozenset[Statement]:
        return frozenset(filter(is_shape, self.adds))

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return dict(each.split(" ", 1) for each in self.record.all(EG.prefixBinding))


def attachment(
    edit: NamedNode, adds: Iterable[Statement], removes: Iterable[Statement]
) -> list[Fact]:
    sides = {GATE.adds: adds, GATE.removes: removes}
    return [(edit, key, Literal("".join(f"{s}\n" for s in sorted(sides[key])))) for key in sides]


class OwnOntology:
    """One state of it, which never changes."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.edits = sorted(edits, key=lambda edit: edit.number)

    @classmethod
    def read(cls, store: Store) -> Self:
        applied = (s for s, _, _ in store.facts(EG.editNumber) if isinstance(s, NamedNode))
        return cls(Edit.read(store, iri) for iri in applied if store.is_active(iri))

    def after(
        self, store: Store, changed: Mapping[Subject, Description], attached: list[Fact]
    ) -> "OwnOntology":
        """As it would be with these nodes changed; itself, if none of them is an applied edit."""
        touched = [
            Node(iri, facts)
            for iri, facts in changed.items()
            if EG.editNumber in facts and isinstance(iri, NamedNode)
        ]
        if not touched:
            return self
        new = by_subject(attached)
        edits = [edit for edit in self.edits if edit.record.iri not in changed]
        for record in filter(lambda node: node.active, touched):
            texts = new.get(record.iri) or store.describe(record.iri, GATE.attached)
            edits.append(Edit.of(record, texts))
        return OwnOntology(edits)

    def changes_to(self, other: "OwnOntology") -> tuple[set[Statement], set[Statement]]:
        """What the other has gained and lost. Only edits that count in just one can matter."""
        ours, theirs = ({e.record.iri: e for e in each.counting} for each in (self, other))
        differing = (ours.get(iri) or theirs[iri] for iri in ours.keys() ^ theirs.keys())
        touched = {statement for edit in differing for statement in edit.adds | edit.removes}
        before, after = touched & self.statements, touched & other.statements
        return after - before, before - after

    @cached_property
    def version(self) -> str:
        return digest(*(edit.record.iri for edit in self.edits))[:20]

    @cached_property
    def counting(self) -> list[Edit]:
        latest = {edit.origin: edit for edit in self.edits}
        return [edit for edit in self.edits if latest[edit.origin] is edit]

    @cached_property
    def statements(self) -> set[Statement]:
        statements: set[Statement] = set()
        for edit in self.counting:
            statements -= edit.removes
            statements |= edit.adds
        return statements

    @cached_property
    def shapes(self) -> set[Statement]:
        return {shape for edit in self.edits for shape in edit.shapes if shape in self.statements}

    @cached_property
    def shape_facts(self) -> list[Fact]:
        """A shape that is also a class targets that class, so SHACL must see that it is one."""
        facts = facts_in_statements(self.shapes)
        named = {subject for subject, _, _ in facts if isinstance(subject, NamedNode)}
        classes = (
            shape
            for shape in sorted(named, key=str)
            if any(
                line_of((shape, RDF.type, k)) in self.statements for k in (OWL.Class, RDFS.Class)
            )
        )
        return facts + [(shape, RDF.type, RDFS.Class) for shape in classes]

    @cached_property
    def axioms(self) -> set[Statement]:
        """All but the shapes: declarations, annotations and assertions too."""
        return self.statements - self.shapes if self.shapes else self.statements

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """Ours, and those that the edits declared. A later edit cannot take a name over."""
        return {k: v for e in reversed(self.counting) for k, v in e.prefixes.items()} | PREFIXES
