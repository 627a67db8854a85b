"""The user's own axioms and facts in the workspace, and the ways in and out."""

# mypy: disable-error-code="empty-body"

from pathlib import Path
from typing import Annotated, Literal, TypedDict

from epigraph.api.declaration import operation

EditState = Literal["applied", "pending", "reverted", "rejected", "unchanged"]
ChangeId = Annotated[str, "the id of a change"]


class EditResult(TypedDict):
    """`added` and `removed` count statements; `adds` and `removes` show some, in Turtle."""

    id: str | None
    state: EditState
    summary: str
    by: str | None
    time: str | None
    added: int
    removed: int
    adds: list[str]
    removes: list[str]
    notes: list[str]


class ChangesResult(TypedDict):
    changes: list[EditResult]
    total: int


class WhyResult(TypedDict):
    triple: str
    verdict: Literal["asserted", "inferred", "not-entailed", "undecided"]
    because: list[str]


class EndpointResult(TypedDict):
    url: str
    token: str


class AxiomOperations:
    @operation(action="onto_import", command="onto import")
    def onto_import(
        self,
        file: Annotated[Path, "an ontology or shapes in any syntax, or an export that you edited"],
        *,
        shapes: Annotated[list[Path] | None, "a file of SHACL shapes that go with it"] = None,
        yes: Annotated[bool, "apply the edits in an export without showing them first"] = False,
    ) -> EditResult:
        """Bring an ontology and its shapes into the workspace, through the gate.

        It replaces an earlier import of the same ontology. An agent's waits for the user.
        """

    @operation(action="assert", command="assert")
    def assert_turtle(
        self,
        turtle: Annotated[str, "Turtle, or the path of a .ttl file; earlier prefixes are known"],
        *,
        remove: Annotated[bool, "take these statements out instead"] = False,
    ) -> EditResult:
        """Add axioms, shapes or assertions to the workspace's ontology, through the gate.

        An agent's wait for the user. To state a fact at once, remember it with triples.
        """

    @operation(action="update")
    def update(
        self, request: Annotated[str, "a SPARQL Update, or the path of a .ru file"]
    ) -> EditResult:
        """Change the workspace's ontology with SPARQL Update, through the gate.

        An agent's waits for the user.
        """

    @operation(action="onto_changes", command="onto changes")
    def onto_changes(
        self,
        change_id: Annotated[str | None, "show this one with all its statements"] = None,
        *,
        top_k: Annotated[int | None, "only this many"] = None,
    ) -> ChangesResult:
        """List the changes to the workspace's ontology, latest first, pending ones included."""

    @operation(action=None, command="onto accept")
    def onto_accept(self, change_id: ChangeId) -> EditResult:
        """Apply a pending change, through the gate."""

    @operation(action=None, command="onto reject")
    def onto_reject(self, change_id: ChangeId) -> EditResult:
        """Turn a pending change down."""

    @operation(action=None, command="onto revert")
    def onto_revert(self, change_id: ChangeId) -> EditResult:
        """Make the ontology as it would be without one change, through the gate."""

    @operation(action="why", passes=lambda result: result["verdict"] in ("asserted", "inferred"))
    def why(
        self, triple: Annotated[str, "in Turtle, such as 'eg:Memo rdfs:subClassOf eg:Evidence'"]
    ) -> WhyResult:
        """Say who asserted a triple, or give a minimal set of axioms from which it follows."""

    @operation(action=None, turn="none")
    def endpoint(
        self, *, agent: Annotated[bool, "give the token with an agent's rights"] = False
    ) -> EndpointResult:
        """Show the SPARQL endpoint's address and token, which last until the service ends."""
