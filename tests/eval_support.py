"""Helpers for the tests of traces, evals and the distiller."""

import json

from support import PERSON, ROOT

from epigraph.evaluation.traces.storing import TraceWriter

HELPDESK = ROOT / "examples" / "traces" / "helpdesk.jsonl"


def jsonl(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def imported(graph, *paths, project=None):
    return TraceWriter(graph, PERSON, lambda _: project).import_files(list(paths))
