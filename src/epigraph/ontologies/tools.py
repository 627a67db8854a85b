"""check, classify, realize, explain and entails."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from epigraph.api.errors import UsageError
from epigraph.api.operations import ontology_results as results
from epigraph.ontologies import writing
from epigraph.ontologies.closure import Closure
from epigraph.ontologies.documents import Document, declarations_in
from epigraph.ontologies.inquiry import Inquiry
from epigraph.ontologies.survey import ELK, HERMIT, Inferred


def check(inquiry: Inquiry) -> results.Coherence:
    return inquiry.coherence(inquiry.ask("inferring:check"))


def classify(inquiry: Inquiry, properties: bool, out: Path | None) -> results.Hierarchy:
    found: Inferred | None = inquiry.ask("inferring:classify", properties)
    return {
        **inquiry.coherence(found),
        "classes": found.classes if found else [],
        "properties": found.properties if found else [],
        "path": _written(inquiry, found, out),
    }


def realize(inquiry: Inquiry, properties: bool, out: Path | None) -> results.Realization:
    found: Inferred | None = inquiry.ask("inferring:realize", properties)
    return {
        **inquiry.coherence(found),
        "individuals": found.individuals if found else [],
        "inferred_relations": found.relations if found else [],
        "path": _written(inquiry, found, out),
    }


def _written(inquiry: Inquiry, found: Inferred | None, out: Path | None) -> str | None:
    if not out:
        return None
    if found is None or inquiry.verdict(found) != "coherent":
        inquiry.account["notes"].append(f"{out.name} is written only for a coherent ontology.")
        return None
    writing.write_inferred(found, inquiry.closures[0], out)
    return str(out)


def explain(inquiry: Inquiry, term: str | None, axiom: str | None) -> results.Explanations:
    if axiom is None:
        found: Inferred | None = inquiry.ask("faults:explain_faults", term)
    elif term is None:
        found = inquiry.ask("faults:explain_axiom", axiom)
    else:
        raise UsageError("Give either --term or --axiom.")
    explanations = found.explanations if found else []
    result: results.Explanations = {**inquiry.coherence(found), "explanations": explanations}
    if axiom is not None and found and found.empty is not None:
        result["verdict"] = "entailed" if explanations else _denial(inquiry)
    elif term is not None and found and found.empty == []:
        result["notes"].append(f"The verdict is on {term} alone, which can have members.")
    return result


def as_conclusion(conclusion: Closure, premise: Closure) -> Closure:
    """RDF cannot be read as OWL without the kinds of its terms, which the premise may give."""
    borrowed = Document("", declarations_in(premise.facts))
    return replace(conclusion, documents=[*conclusion.documents, borrowed])


def entails(inquiry: Inquiry) -> results.Entailment:
    account = inquiry.account
    if inquiry.choice == "auto" and not inquiry.ask("comparing:elk_can_answer"):
        account["reasoner"] = account["reasoner"] and HERMIT
    failing = inquiry.ask("comparing:not_entailed", account["reasoner"] == ELK)
    if failing:
        return {"verdict": _denial(inquiry), "not_entailed": failing, **account}
    return {
        "verdict": "undecided" if account["unchecked"] else "entailed",
        "not_entailed": [],
        **account,
    }


def _denial(inquiry: Inquiry) -> Literal["not-entailed", "undecided"]:
    """What does not follow from a part of the ontology may follow from the whole."""
    account = inquiry.account
    if account["ignored_axioms"]:
        account["unchecked"].append("It may follow from what ELK ignored. Use --reasoner hermit.")
    return "undecided" if account["unchecked"] else "not-entailed"
