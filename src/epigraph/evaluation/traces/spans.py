"""OpenTelemetry GenAI spans, as OTLP JSON. A trace's spans may be spread over many lines."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from epigraph.evaluation.json_files import Fields, as_text
from epigraph.evaluation.traces.messages import (
    conversation_traces,
    inner,
    objects,
    text_in,
    unpacked,
)
from epigraph.evaluation.traces.trace import Labels, Trace
from epigraph.sources.document import Unreadable

# How instrumentations wrote messages before the conventions had `gen_ai.input.messages`.
_FLATTENED = re.compile(r"gen_ai\.(prompt|completion)\.(\d{1,6})\.(role|content)")
_VERDICTS = dict.fromkeys(("pass", "passed", "correct", "relevant", "true"), True)
_VERDICTS |= dict.fromkeys(("fail", "failed", "incorrect", "not_relevant", "false"), False)


@dataclass(frozen=True)
class Span:
    id: str
    parent: str
    ended: int
    messages: list[Fields]
    labels: Labels

    @property
    def request(self) -> str | None:
        asked = (each for each in reversed(self.messages) if each.get("role") == "user")
        texts = (text_in(each.get("content", each.get("parts"))) for each in asked)
        return next(filter(None, texts), None)


class Spans:
    def __init__(self) -> None:
        self._traces: dict[str, list[Span]] = defaultdict(list)
        self._with_gen_ai: set[str] = set()

    def take(self, export: Fields) -> None:
        for resource in objects(export["resourceSpans"]):
            service = _attributes(resource.get("resource")).get("service.name")
            for scope in objects(resource.get("scopeSpans")):
                for span in objects(scope.get("spans")):
                    trace_id, told = _hex(span.get("traceId")), _attributes(span)
                    self._traces[trace_id].append(_span(span, told, service))
                    if any(key.startswith("gen_ai.") for key in told):
                        self._with_gen_ai.add(trace_id)

    def traces(self, problems: list[str]) -> Iterator[Trace]:
        """The calls that serve one request are one trace, which ends as the last of them does."""
        for trace_id, spans in self._traces.items():
            ordered = sorted(spans, key=lambda span: span.ended)
            last_calls = {request: span for span in ordered if (request := span.request)}
            if not last_calls and trace_id in self._with_gen_ai:
                problems.append(
                    f"trace {trace_id}: its spans hold no messages; turn on the capture of "
                    "message content in your instrumentation"
                )
            by_id = {span.id: span for span in spans}
            for span in last_calls.values():
                name = trace_id if len(last_calls) == 1 else f"{trace_id}/{span.id}"
                # With several requests, an error above them cannot be laid on any one.
                above = _ancestors(span, by_id) if len(last_calls) == 1 else []
                with suppress(Unreadable):  # Its user's turn held only injected text.
                    yield from conversation_traces(span.messages, _labels(name, [span, *above]))


def _ancestors(span: Span, by_id: dict[str, Span]) -> list[Span]:
    found: dict[str, Span] = {}
    while span.parent in by_id and span.parent not in found:
        span = by_id[span.parent]
        found[span.id] = span
    return list(found.values())


def _labels(name: str, spans: list[Span]) -> Labels:
    told: Fields = {}
    for span in reversed(spans):
        told |= span.labels.model_dump(exclude_none=True)
    return Labels.model_validate(
        told | {"id": name} | ({"passed": False} if "error" in told else {})
    )


def _span(span: Fields, told: Fields, service: Any) -> Span:
    events = [_attributes(event) for event in objects(span.get("events"))]
    said = {key: value for each in (told, *events) for key, value in each.items()}
    verdicts = (str(each.get("gen_ai.evaluation.score.label")).lower() for each in (told, *events))
    known = [_VERDICTS[verdict] for verdict in verdicts if verdict in _VERDICTS]
    error = said.get("error.type")
    if inner(span, "status", "code") in (2, "STATUS_CODE_ERROR"):
        error = inner(span, "status", "message") or error or "The span ended in an error."
    ended = str(span.get("endTimeUnixNano"))
    nanoseconds = int(ended) if re.fullmatch(r"[0-9]{19}", ended) else 0
    labels = Labels(
        passed=all(known) if known else None,
        error=error,
        correction=None if all(known) else said.get("gen_ai.evaluation.explanation"),
        agent=said.get("gen_ai.agent.name") or service or said.get("gen_ai.request.model"),
        time=str(nanoseconds // 10**6) if nanoseconds else None,
    )
    name, parent = _hex(span.get("spanId")), _hex(span.get("parentSpanId"))
    return Span(name, parent, nanoseconds, _messages(said), labels)


def _messages(said: Fields) -> list[Fields]:
    flattened: dict[tuple[bool, int], Fields] = defaultdict(dict)
    for key, value in said.items():
        if match := _FLATTENED.fullmatch(key):
            flattened[match[1] == "completion", int(match[2])][match[3]] = value
    given = objects(unpacked(said.get("gen_ai.input.messages")))
    replies = objects(unpacked(said.get("gen_ai.output.messages")))[:1]
    return given + replies or [flattened[place] for place in sorted(flattened)]


def _attributes(holder: Any, key: str = "attributes") -> Fields:
    return {str(each.get("key")): _value(each.get("value")) for each in objects(inner(holder, key))}


def _value(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    if "arrayValue" in value:
        return [_value(each) for each in objects(inner(value, "arrayValue", "values"))]
    if "kvlistValue" in value:
        return _attributes(value["kvlistValue"], "values")
    return next(iter(value.values()), None)


def _hex(written: Any) -> str:
    """OTLP writes ids in hex, but protobuf's own JSON has them in base 64."""
    text = as_text(written) or ""
    with suppress(ValueError):
        return base64.b64decode(text, validate=True).hex() if text.endswith("=") else text.lower()
    return text
