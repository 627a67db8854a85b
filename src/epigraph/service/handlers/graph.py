from contextlib import closing
from pathlib import Path

from epigraph.api.progress import report
from epigraph.api.results import CheckResult, ExportResult, NodeResult, SparqlResult
from epigraph.kg.describe import describe
from epigraph.kg.export import export_graph
from epigraph.reasoning.audit import audit
from epigraph.retrieval.memory import Memory
from epigraph.service.callers import Call
from epigraph.service.inputs import iri_in
from epigraph.service.sparql.named import bindings_for, catalogue, named_query
from epigraph.service.sparql.runner import run_query

__all__ = ["check", "export", "node", "query", "sparql"]


def node(call: Call, node_id: str) -> NodeResult:
    return describe(_settled(call).store, iri_in(node_id))


def sparql(call: Call, query: str) -> SparqlResult:
    return run_query(_settled(call), query, {})


def query(call: Call, name: str | None, param: list[str] | None) -> SparqlResult:
    if name is None:
        return catalogue()
    text = named_query(name)
    return run_query(_settled(call), text, bindings_for(name, text, param or []))


def export(call: Call, file: Path) -> ExportResult:
    memory = _settled(call)
    return {"path": str(file), "triples": export_graph(memory.store, memory.graph.schema, file)}


def check(call: Call) -> CheckResult:
    memory = _settled(call)
    report("Running pySHACL and HermiT on the whole graph")
    # A reasoner of its own, so that writes do not wait behind it.
    with closing(memory.graph.hermit.another()) as hermit:
        return audit(list(memory.store.facts()), memory.graph.schema, hermit)


def _settled(call: Call) -> Memory:
    """The memory, once the searches so far are in its graph."""
    call.memory.search_log.flush()
    return call.memory
