"""pySHACL and HermiT on the whole graph, with none of the gate's shortcuts."""

from concurrent.futures import ThreadPoolExecutor

from epigraph.api.results import CheckResult
from epigraph.kg.schema import Schema
from epigraph.kg.terms import Fact
from epigraph.reasoning.hermit.client import Hermit, Undecided


def audit(facts: list[Fact], schema: Schema, hermit: Hermit) -> CheckResult:
    from epigraph.reasoning.shacl import violations  # Slow to import, and seldom needed.

    with ThreadPoolExecutor(1) as beside:
        logic = beside.submit(_consistency, [*schema.facts, *facts], hermit)
        broken = violations(facts, schema)
        consistent, problems = logic.result()
    return {"conforms": not broken, "consistent": consistent, "problems": problems + broken}


def _consistency(ontology: list[Fact], hermit: Hermit) -> tuple[bool | None, list[str]]:
    try:
        if hermit.is_consistent(ontology):
            return True, []
    except Undecided as error:
        return None, [f"HermiT could not decide. {error}"]
    return False, [hermit.explain(ontology)]
