"""The user's shapes. They see the user's statements, and the records that they target by class."""

from collections.abc import Iterable
from functools import partial

from epigraph.api.errors import UsageError
from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema
from epigraph.kg.statements import Statement, facts_in_statements
from epigraph.kg.terms import Fact, Subject
from epigraph.kg.vocabulary import RDF, RDFS
from epigraph.reasoning.hermit.client import Hermit
from epigraph.reasoning.own.boundary import TARGETS, governs_records
from epigraph.reasoning.shape_check import ShapeCheck, validate_here


class OwnShapes:
    def __init__(self, own: OwnOntology, schema: Schema, hermit: Hermit) -> None:
        self._shapes = own.shape_facts
        self._hierarchy = [fact for fact in schema.hierarchy if fact[1] == RDFS.subClassOf]
        # A pattern or a query of the user's may never end, so they run where that can be stopped.
        self._validate = partial(hermit.ask, f"{__name__}:validate")
        self.on_records: ShapeCheck | None = None
        if targets := list(filter(governs_records, self._shapes)):
            rest = [fact for fact in self._shapes if fact[1] not in {*TARGETS, RDF.type}]
            self.on_records = ShapeCheck(schema, targets + rest, self._validate)

    def violations(
        self, statements: Iterable[Statement], among: list[Subject] | None = None
    ) -> list[str]:
        if not self._shapes:
            return []
        data = facts_in_statements(statements) + self._hierarchy
        return list(self._validate(data, self._shapes, among))


def validate(data: list[Fact], shapes: list[Fact], among: list[Subject] | None) -> list[str]:
    try:
        return validate_here(data, shapes, among)
    except Exception as error:  # pySHACL has no one error for shapes that it cannot run.
        fault = str(error).partition("\n")[0][:300].rstrip(".")
        raise UsageError(f"The shapes are not valid SHACL: {fault}. Mend them.") from None
