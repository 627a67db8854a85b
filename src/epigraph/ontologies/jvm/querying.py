"""Runs the report's queries. The store has no time limit, so this too is in the child process."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, QueryBoolean, QuerySolutions, RdfFormat

from epigraph.api.errors import UsageError
from epigraph.api.operations.ontology_results import ReportFinding
from epigraph.kg.vocabulary import PREFIXES, RDFS
from epigraph.ontologies.checks import GRAPHS, Check

_MOST_FINDINGS = 1_000_000


def findings(checks: list[Check], whole: bytes, own: bytes, inferred: bytes) -> list[ReportFinding]:
    store = pyoxigraph.Store()
    for graph, document in (
        (DefaultGraph(), whole),
        (GRAPHS.own, own),
        (GRAPHS.inferred, inferred),
    ):
        store.load(document, RdfFormat.N_TRIPLES, to_graph=graph)
    found: list[ReportFinding] = []
    for check in checks:
        if len(rows := list(islice(_rows(store, check), _MOST_FINDINGS))) == _MOST_FINDINGS:
            raise UsageError(f"The check {check.name} finds a million things. Narrow it.")
        own_findings = (_finding(store, check, row) for row in rows)
        found += sorted(own_findings, key=lambda each: (each["entity"] or "", each["detail"]))
    return found


def _rows(store: pyoxigraph.Store, check: Check) -> Iterator[dict[str, Any]]:
    try:
        answer = store.query(check.query, prefixes=PREFIXES)
        if isinstance(answer, QuerySolutions):
            names = [each.value for each in answer.variables]
            for row in answer:
                yield {name: row[name] for name in names if row[name] is not None}
        elif not isinstance(answer, QueryBoolean):
            raise UsageError(f"The check {check.name} builds a graph. Use SELECT or ASK.")
        elif answer:
            yield {}
    except (SyntaxError, RuntimeError) as error:
        raise UsageError(f"The check {check.name} cannot be run: {str(error)[:300]}") from None


def _finding(store: pyoxigraph.Store, check: Check, row: dict[str, Any]) -> ReportFinding:
    """The row is about its `?entity`, or else about its first value."""
    entity = row.pop("entity" if "entity" in row else next(iter(row), ""), None)
    return {
        "check": check.name,
        "level": check.level,
        "entity": None if entity is None else _text(entity),
        "label": _label(store, entity),
        "detail": ", ".join(f"{name}: {_shown(store, value)}" for name, value in row.items()),
    }


def _text(term: Any) -> str:
    return "[]" if isinstance(term, pyoxigraph.BlankNode) else str(term.value)


def _shown(store: pyoxigraph.Store, term: Any) -> str:
    return f"{_text(term)} “{label}”" if (label := _label(store, term)) else _text(term)


def _label(store: pyoxigraph.Store, term: Any) -> str | None:
    if not isinstance(term, NamedNode):
        return None
    labels = (quad.object for quad in store.quads_for_pattern(term, RDFS.label, None))
    texts = (each for each in labels if isinstance(each, pyoxigraph.Literal))
    return min((e.value for e in texts if (e.language or "en").startswith("en")), default=None)
