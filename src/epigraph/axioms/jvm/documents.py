"""Writes the syntaxes that only the OWL API knows, and compares documents by their axioms."""

from typing import Any

import jpype

from epigraph.reasoning.hermit.owlapi import load, owl
from epigraph.reasoning.own.jvm.session import Session


def written(document: bytes, syntax: str) -> bytes:
    output = jpype.JClass("java.io.ByteArrayOutputStream")()
    load(document).saveOntology(owl(f"owlapi.formats.{syntax}DocumentFormat")(), output)
    return bytes(output.toByteArray())


def differences(
    before: bytes, after: bytes, added: list[str], removed: list[str]
) -> tuple[list[str], list[str]]:
    """Of the statements that differ as text, those that differ as axioms.

    An editor writes the same axiom in other triples, and declares whatever it meets.
    """
    old, new = Session(b"", before), Session(b"", after)
    return _lacking(added, new, old.ontology), _lacking(removed, old, new.ontology)


def _lacking(statements: list[str], home: Session, other: Any) -> list[str]:
    def is_there(axiom: Any) -> bool:
        if isinstance(axiom, owl("owlapi.model.OWLDeclarationAxiom")):
            entity = axiom.getEntity()
            return bool(entity.isBuiltIn() or other.containsEntityInSignature(entity))
        bare = not axiom.isAnnotated() and other.containsAxiomIgnoreAnnotations(axiom)
        return bool(bare or other.containsAxiom(axiom))

    return [each for each in statements if not all(map(is_there, home.parse(each)))]
