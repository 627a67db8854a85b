"""Asks about one state of the user's ontology, which the JVM keeps loaded between questions."""

from contextlib import nullcontext
from typing import Any

from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema
from epigraph.kg.statements import facts_in_statements
from epigraph.reasoning.hermit.client import Hermit, document_of

DOING = "Reasoning with your ontology"
_HELD = f"{__package__}.jvm.held"


class NotHeld:
    """The answer of a JVM that has not been given that state."""


def ask_about(own: OwnOntology, schema: Schema, hermit: Hermit, question: str, *given: Any) -> Any:
    """Call `module:function` with the `Session` of that state, and then the arguments."""
    key = key_of(own, schema)
    # In a process apart it can be cancelled. Our ontology alone is not worth a second JVM.
    with hermit.lend(DOING) if own.edits else nullcontext(hermit) as reasoner:
        answer = reasoner.ask(f"{_HELD}:answer", key, None, question, given)
        if answer is NotHeld:
            documents = documents_of(own, schema)
            return reasoner.ask(f"{_HELD}:answer", key, documents, question, given)
    return answer


def key_of(own: OwnOntology, schema: Schema) -> str:
    return f"{schema.fingerprint} {own.version}"


def documents_of(own: OwnOntology, schema: Schema) -> tuple[bytes, bytes]:
    return document_of(schema.facts), document_of(facts_in_statements(own.axioms))
