"""Knows each form of log by its fields, line by line."""

from collections.abc import Iterator
from pathlib import Path

from epigraph.evaluation.json_files import Fields, read_each
from epigraph.evaluation.traces.messages import logged_traces, messages_in
from epigraph.evaluation.traces.spans import Spans
from epigraph.evaluation.traces.trace import Trace, own_trace
from epigraph.evaluation.traces.transcripts import Transcripts, is_event
from epigraph.sources.document import Unreadable


def read_traces(path: Path, problems: list[str]) -> Iterator[Trace]:
    """Raises Unreadable for the whole file, and adds to `problems` for a part of it."""
    spans, transcripts = Spans(), Transcripts(path.stem)

    def take(fields: Fields) -> list[Trace]:
        if "task" in fields:
            return [own_trace(fields)]
        if messages_in(fields):
            return logged_traces(fields)
        if "resourceSpans" in fields:
            spans.take(fields)
        elif is_event(fields) and "passed" not in fields:
            transcripts.take(fields)
        else:
            raise Unreadable('it is not a trace; write {"id", "task", "output", "passed"}')
        return []

    for traces in read_each(path, take, problems):
        yield from traces
    yield from spans.traces(problems)
    yield from transcripts.traces()
