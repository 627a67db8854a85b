"""The transcripts of Claude Code and Cursor: one event on each line, in order."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from epigraph.evaluation.json_files import Fields, as_text
from epigraph.evaluation.traces.conversation import Asked, Event, Ran, traces_of, turns_in
from epigraph.evaluation.traces.messages import MessageReader, inner
from epigraph.evaluation.traces.trace import Trace, time_of

# Lines in the user's role that the user did not write.
_NOT_THE_USER = ("isMeta", "isSidechain", "isCompactSummary", "isSynthetic", "parent_tool_use_id")


def is_event(fields: Fields) -> bool:
    return "role" in fields or isinstance(fields.get("type"), str)


class Transcripts:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._reader = MessageReader()
        self._sessions: dict[str, list[Event]] = defaultdict(list)
        self._agent: str | None = None
        self._folder: str | None = None

    def take(self, line: Fields) -> None:
        self._folder = as_text(line.get("cwd")) or self._folder
        if "uuid" in line:
            self._agent = "claude-code"
        elif "session_id" in line or ("role" in line and "message" in line):
            self._agent = self._agent or "cursor"
        if not any(map(line.get, _NOT_THE_USER)):
            session = as_text(line.get("sessionId") or line.get("session_id")) or self._file_name
            self._sessions[session] += self._events(line)

    def traces(self) -> Iterator[Trace]:
        for session, events in self._sessions.items():
            for number, turn in enumerate(turns_in(events), 1):
                yield from traces_of(turn, turn.asked.id or f"{session}#{number}", self._agent)

    def _events(self, line: Fields) -> Iterator[Event]:
        if isinstance(result := inner(line, "tool_call", "shellToolCall", "result"), dict):
            yield from _shell_call(line["tool_call"]["shellToolCall"], result)
        message = line["message"] if isinstance(line.get("message"), dict) else line
        for event in self._reader.events({"role": line.get("role", line.get("type"))} | message):
            if isinstance(event, Asked):
                when, name = time_of(as_text(line.get("timestamp"))), as_text(line.get("uuid"))
                event = replace(event, id=name, time=when, folder=self._folder)
            yield event


def _shell_call(call: Fields, result: Fields) -> Iterator[Ran]:
    """Cursor's command line reports a finished command on a line of its own."""
    if command := as_text(inner(call, "args", "command")):
        printed = inner(result, "failure", "stderr") or inner(result, "failure", "stdout")
        worked = "success" in result and not inner(result, "success", "exitCode")
        yield Ran(command, None if worked else as_text(printed or result))
