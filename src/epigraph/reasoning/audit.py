"""pySHACL and HermiT on the whole graph, with none of the gate's shortcuts."""

from concurrent.futures import ThreadPoolExecutor

from epigraph.api.results import CheckResult
from epigraph.kg.export import workspace_facts
from epigraph.kg.terms import Fact
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.hermit.client import Hermit, Undecided
from epigraph.reasoning.own.shapes import OwnShapes
from epigraph.reasoning.shape_check import ShapeCheck


def audit(graph: Graph, hermit: Hermit) -> CheckResult:
    schema, own, records = graph.schema, graph.own, list(graph.store.facts())
    with ThreadPoolExecutor(1) as beside:
        logic = beside.submit(_consistency, workspace_facts(graph.store, schema, own), hermit)
        broken = ShapeCheck(schema, schema.shapes).violations(records)
        consistent, problems = logic.result()
    shapes = OwnShapes(own, schema, hermit)
    broken += shapes.violations(own.axioms)
    broken += shapes.on_records.violations(records) if shapes.on_records else []
    return {"conforms": not broken, "consistent": consistent, "problems": problems + broken}


def _consistency(ontology: list[Fact], hermit: Hermit) -> tuple[bool | None, list[str]]:
    try:
        if hermit.is_consistent(ontology):
            return True, []
    except Undecided as error:
        return None, [f"HermiT could not decide. {error}"]
    return False, [hermit.explain(ontology)]
