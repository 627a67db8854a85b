"""Chat messages as events. OpenAI, Anthropic and OpenTelemetry each spell the same few parts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from epigraph.evaluation.json_files import Fields, as_text, validated
from epigraph.evaluation.traces.conversation import (
    Answered,
    Asked,
    Event,
    Ran,
    Stopped,
    traces_of,
    turns_in,
)
from epigraph.evaluation.traces.trace import Labels, Trace
from epigraph.sources.document import Unreadable

_EXIT_CODE = re.compile(r"""exit(?:ed with)?[ _]?(?:code|status)\\?["']?:? ?-?[1-9]""", re.I)
_INTERRUPTED = "[Request interrupted by user"
_REFUSED = "The user doesn't want to proceed with this tool use"
_REASON_FOLLOWS = "the user said:"


def objects(value: Any) -> list[Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def inner(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def unpacked(value: Any) -> Any:
    """Arguments and attributes are often JSON inside a string."""
    with suppress(ValueError):
        return json.loads(value) if isinstance(value, str) else value
    return value


def text_in(content: Any) -> str:
    if not isinstance(content, list):
        return as_text(content) or ""
    kinds = ("text", "input_text", "output_text")
    parts = (part for part in objects(content) if part.get("type") in kinds)
    return "\n".join(as_text(part.get("text", part.get("content"))) or "" for part in parts)


class MessageReader:
    """System prompts, and the results of tools that worked, are dropped here."""

    def __init__(self) -> None:
        self._commands: dict[str, str] = {}

    def events(self, message: Fields) -> Iterator[Event]:
        role, content = message.get("role"), message.get("content", message.get("parts"))
        for part in objects(content) + objects(message.get("tool_calls")):
            if part.get("type") in ("tool_use", "tool_call", "function"):
                self._note_call(part)
            elif part.get("type") in ("tool_result", "tool_call_response"):
                yield from self._result(part)
        if role == "tool" and "tool_call_id" in message:
            yield from self._result(message)
        elif role == "assistant":
            yield Answered(text_in(content))
        elif role == "user":
            text = text_in(content)
            yield Stopped() if text.startswith(_INTERRUPTED) else Asked(text)

    def _note_call(self, call: Fields) -> None:
        given = call.get("input") or call.get("arguments") or inner(call, "function", "arguments")
        command = inner(unpacked(given), "command") or inner(unpacked(given), "cmd")
        if command:
            words = command if isinstance(command, list) else [command]
            self._commands[str(call.get("id"))] = " ".join(map(str, words))

    def _result(self, part: Fields) -> Iterator[Event]:
        call = part.get("tool_use_id") or part.get("tool_call_id") or part.get("id")
        command = self._commands.pop(str(call), None)
        text = text_in(part.get("content", part.get("response")))
        refused = text.startswith(_REFUSED)
        if command:
            failed = part.get("is_error", _EXIT_CODE.search(text))
            yield Ran(command, text or "It failed." if failed else None)
        if refused:
            yield from (Stopped(), Asked(text.partition(_REASON_FOLLOWS)[2]))


def conversation_traces(messages: list[Fields], labels: Labels) -> list[Trace]:
    """The labels speak of the last turn. Earlier ones have its id, and their number."""
    reader = MessageReader()
    turns = turns_in(event for message in messages for event in reader.events(message))
    if not turns:
        raise Unreadable("it has no message from the user")
    name, last = labels.id or turns[0].history[:12], turns[-1]
    traces = [
        trace
        for number, turn in enumerate(turns, 1)
        for trace in traces_of(turn, f"{name}#{number}", labels.agent)
        if turn is not last or trace.passed is False
    ]
    final = labels.on(last.asked.text, last.answer)
    # A log of requests repeats an ungraded turn in the history of each later one.
    key = last.history if final.passed is None and not labels.id else None
    return [*traces, replace(final, id=labels.id or f"{name}#{len(turns)}", key=key)]


def logged_traces(fields: Fields) -> list[Trace]:
    """A line of an OpenAI-style log: a conversation, or a request with its response."""
    response = fields.get("response") if isinstance(fields.get("response"), dict) else fields
    response = inner(response, "body") or response
    replies = [each.get("message") for each in objects(inner(response, "choices"))[:1]]
    implied = {
        "id": fields.get("custom_id") or inner(response, "id"),
        "agent": fields.get("model") or inner(response, "model"),
        "time": inner(response, "created"),
    }
    error = inner(response, "error") or fields.get("error")
    labels = validated(Labels, implied | fields | {"error": inner(error, "message") or error})
    return conversation_traces(objects(messages_in(fields)) + objects(replies), labels)


def messages_in(fields: Fields) -> Any:
    return fields.get("messages") or inner(fields.get("request") or fields.get("body"), "messages")
