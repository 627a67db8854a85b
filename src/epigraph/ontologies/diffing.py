"""How two versions of an ontology differ: in their axioms, and in what follows from them."""

from epigraph.api.operations.ontology_results import Difference, Placement, Subsumption
from epigraph.ontologies.inquiry import Inquiry
from epigraph.ontologies.survey import Inferred


def diff(inquiry: Inquiry) -> Difference:
    changed = inquiry.ask("comparing:changed_axioms")
    added, removed = changed or ([], [])
    old: Inferred | None = inquiry.ask("inferring:classify", False, 0)
    new: Inferred | None = inquiry.ask("inferring:classify", False, 1) if added or removed else old
    result: Difference = {
        "same": False if added or removed else None if inquiry.account["unchecked"] else True,
        "added": added,
        "removed": removed,
        "verdicts": [inquiry.verdict(old), inquiry.verdict(new)],
        "gained": [],
        "lost": [],
        "newly_unsatisfiable": [],
        "no_longer_unsatisfiable": [],
        "labels": {},
        **inquiry.account,
    }
    if old and new and old.empty is not None and new.empty is not None:
        result["gained"] = subsumptions_only_in(new.classes, old.classes, old.empty)
        result["lost"] = subsumptions_only_in(old.classes, new.classes, new.empty)
        result["newly_unsatisfiable"] = sorted(set(new.empty) - set(old.empty))
        result["no_longer_unsatisfiable"] = sorted(set(old.empty) - set(new.empty))
        named = {iri for pair in result["gained"] + result["lost"] for iri in pair.values()}
        named |= set(old.empty) ^ set(new.empty)
        result["labels"] = {k: v for k, v in (old.labels | new.labels).items() if k in named}
    return result


def subsumptions_only_in(
    one: list[Placement], other: list[Placement], empty_in_other: list[str]
) -> list[Subsumption]:
    """The direct subsumptions of one hierarchy that the other lacks, even through several steps."""
    above = {each["iri"]: each["parents"] + each["equivalents"] for each in other}
    empty = set(empty_in_other)

    def reaches(start: str, goal: str) -> bool:
        seen, waiting = {start}, [start]
        while waiting and goal not in seen:
            fresh = set(above.get(waiting.pop(), ())) - seen
            seen |= fresh
            waiting += fresh
        return goal in seen

    return [
        {"sub": each["iri"], "super": parent}
        for each in one
        for parent in each["parents"] + each["equivalents"]
        if each["iri"] not in empty and not reaches(each["iri"], parent)
    ]
