"""The W3C SHACL core suite through `onto validate`, beside pySHACL alone.

A test passes when `conforms` is right and the results have the expected focus nodes, constraints,
severities, shapes and values. Blank nodes count as equal.
"""

import logging
from collections import Counter
from pathlib import Path
from urllib.request import url2pathname

import pyshacl
import rdflib
from harness import fresh_product, parser, show
from rdflib.namespace import SH

from epigraph.api.errors import UsageError

TEST = rdflib.Namespace("http://www.w3.org/ns/shacl-test#")
MANIFEST = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
FIELDS = {
    "focus": SH.focusNode,
    "constraint": SH.sourceConstraintComponent,
    "severity": SH.resultSeverity,
    "shape": SH.sourceShape,
    "value": SH.value,
}


def outcome(graph: rdflib.Graph, report: rdflib.term.Node) -> tuple[bool, Counter]:
    def text(term: rdflib.term.Node | None) -> str | None:
        return (
            "[]"
            if isinstance(term, rdflib.BNode)
            else None
            if term is None
            else str(term).removeprefix(str(SH))
        )

    results = graph.objects(report, SH.result)
    rows = (tuple(text(graph.value(each, key)) for key in FIELDS.values()) for each in results)
    return graph.value(report, SH.conforms).toPython(), Counter(rows)


def pyshacl_alone(data: Path, shapes: Path) -> tuple[bool, Counter]:
    graph = rdflib.Graph().parse(data)
    _, report, _ = pyshacl.validate(
        graph, shacl_graph=graph if data == shapes else rdflib.Graph().parse(shapes)
    )
    return outcome(report, next(report.subjects(SH.conforms)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("suite", type=Path)
    rdflib.NORMALIZE_LITERALS = False
    logging.getLogger("rdflib").setLevel(logging.CRITICAL)  # The suite has ill-typed literals.
    tests, ours, theirs = [], set(), set()
    with fresh_product() as product:
        for file in sorted(arguments.parse_args().suite.resolve().rglob("*.ttl")):
            manifest = rdflib.Graph().parse(file)
            for test in manifest.subjects(rdflib.RDF.type, TEST.Validate):
                tests.append(name := f"{file.parent.name}/{file.stem}")
                action = manifest.value(test, MANIFEST.action)
                data, shapes = (
                    Path(url2pathname(manifest.value(action, key).removeprefix("file://")))
                    for key in (TEST.dataGraph, TEST.shapesGraph)
                )
                expected = outcome(manifest, manifest.value(test, MANIFEST.result))
                theirs |= {name} if pyshacl_alone(data, shapes) == expected else set()
                try:
                    result = product.api.onto_validate(data, shapes=[shapes])
                except UsageError as error:
                    show(test=name, refused=str(error))
                    continue
                rows = Counter(tuple(each[key] for key in FIELDS) for each in result["results"])
                ours |= {name} if (result["conforms"], rows) == expected else set()
    show(tests=len(tests), ours=len(ours), pyshacl=len(theirs), only_pyshacl=sorted(theirs - ours))


if __name__ == "__main__":
    main()
