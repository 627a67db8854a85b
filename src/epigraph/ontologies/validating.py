"""SHACL with the user's shapes. pySHACL has no time limit, so it runs in the reasoner's process."""

from epigraph.api.errors import UsageError
from epigraph.api.operations.ontology_results import Validation
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import SH
from epigraph.ontologies.closure import Closure
from epigraph.ontologies.inquiry import reading_of
from epigraph.reasoning.hermit.client import Hermit, Undecided, document_of


def validate(hermit: Hermit, data: Closure, shapes: list[Closure], partial: bool) -> Validation:
    """With no `shapes`, the data holds its own."""
    reading = reading_of([data, *shapes], partial)
    if any(each.failures for each in (data, *shapes)):
        return {"conforms": None, "results": [], **reading}
    apart = [fact for each in shapes for fact in each.facts]
    if not any(map(_is_shacl, apart or data.facts)):
        named = (shapes or [data])[0].documents[0].place
        raise UsageError(f"{named} holds no SHACL shapes. Name a file that does with --shapes.")
    if any(predicate == SH.js for _, predicate, _ in apart or data.facts):
        reading["unchecked"].append("The constraints in JavaScript (sh:js) were not run.")
    places = [each.documents[0].place for each in shapes]
    one_file = all(place and place == data.documents[0].place for place in places)
    documents = document_of(data.facts), None if one_file else document_of(apart)
    try:
        results, targeted = hermit.ask(f"{__package__}.jvm.shapes:results", *documents)
    except Undecided as error:
        reading["unchecked"].append(f"pySHACL gave no answer. {error}")
        return {"conforms": None, "results": [], **reading}
    if not targeted:
        reading["notes"].append("No shape targets any node of the data, so nothing was tested.")
    conforms = False if results else None if reading["unchecked"] else True
    return {"conforms": conforms, "results": results, **reading}


def _is_shacl(fact: Fact) -> bool:
    return fact[1].value.startswith(SH.base) or fact[2] in (SH.NodeShape, SH.PropertyShape)
