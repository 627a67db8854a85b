"""pySHACL on a user's data and shapes, kept off the network."""

import logging
from typing import Any, NoReturn

import pyshacl
import rdflib
from pyshacl.helper.path_helper import shacl_path_to_sparql_path
from rdflib.namespace import SH
from rdflib.plugins import sparql
from rdflib.plugins.sparql import evaluate

from epigraph.api.errors import UsageError
from epigraph.api.operations.ontology_results import ShapeResult


def _refuse_service(ctx: Any, part: Any) -> NoReturn:
    raise ValueError("SERVICE is refused, since a shape cannot reach the network")


# A shape's SPARQL could otherwise read any file or address, with FROM or SERVICE.
sparql.SPARQL_LOAD_GRAPHS = False
evaluate.evalServiceQuery = _refuse_service
rdflib.NORMALIZE_LITERALS = False
# It logs a traceback for each ill-typed literal, which is a result here.
logging.getLogger("rdflib").setLevel(logging.CRITICAL)


def results(data: bytes, shapes: bytes | None) -> tuple[list[ShapeResult], bool]:
    """The results, and whether any shape has a focus node."""
    graph = _graph(data)
    shapes_graph = graph if shapes is None else _graph(shapes)
    try:
        _, report, _ = pyshacl.validate(graph, shacl_graph=shapes_graph, advanced=True)
        if isinstance(report, Exception):
            raise report
        compiled = pyshacl.ShapesGraph(shapes_graph)
        found = [_result(report, each, compiled) for each in report.objects(None, SH.result)]
        targeted = bool(found) or (None, SH.target, None) in shapes_graph
        targeted = targeted or any(shape.focus_nodes(graph) for shape in compiled.shapes)
    except Exception as error:  # pySHACL lets through whatever a bad pattern or query raises.
        fault = " ".join(str(error).split())[:400].rstrip(".")
        raise UsageError(f"The shapes cannot be run: {fault}. Mend them.") from None
    return sorted(found, key=lambda each: str(list(each.values()))), targeted


def _graph(document: bytes) -> rdflib.Graph:
    return rdflib.Graph().parse(data=document, format="nt")


def _result(report: Any, result: Any, shapes: Any) -> ShapeResult:
    def term(key: rdflib.URIRef) -> str:
        value = report.value(result, key)
        return "[]" if isinstance(value, rdflib.BNode) else str(value)

    path = report.value(result, SH.resultPath)
    if isinstance(path, rdflib.BNode):
        path = shacl_path_to_sparql_path(shapes, path)
    return {
        "focus": term(SH.focusNode),
        "path": None if path is None else str(path),
        "value": term(SH.value) if (result, SH.value, None) in report else None,
        "severity": term(SH.resultSeverity).removeprefix(str(SH)),
        "constraint": term(SH.sourceConstraintComponent).removeprefix(str(SH)),
        "shape": term(SH.sourceShape),
        "message": " ".join(sorted(report.objects(result, SH.resultMessage))),
    }
