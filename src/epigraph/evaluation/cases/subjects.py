"""What is put to the test: a command, a Python callable, a model, or answers already given."""

import json
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from epigraph.api.errors import UsageError
from epigraph.evaluation.json_files import Fields, as_text, read_each
from epigraph.evaluation.records import storable
from epigraph.models.language.program import Program, ProgramFailed, kill_group
from epigraph.models.language.protocol import LanguageModel, Prompt, PromptRefused
from epigraph.models.language.waiting import wait_for
from epigraph.sources.document import Unreadable

_LOAD_SECONDS = 600


class NoAnswer(Exception):
    """The subject failed on this task, which fails the case. Any other error ends the run."""


class Subject(Protocol):
    @property
    def name(self) -> str: ...

    def __call__(self, task: str) -> str: ...


class ShellCommand:
    """The task is its standard input, and the answer its standard output."""

    name = "command"  # Its words may hold a key.

    def __init__(self, line: str, folder: Path, env: Mapping[str, str], seconds: float) -> None:
        self._program = Program(["/bin/sh", "-c", line], folder, seconds)
        self._env = env

    def __call__(self, task: str) -> str:
        try:
            return self._program(task, self._env)
        except TimeoutError:
            raise _too_slow(self._program.seconds) from None
        except ProgramFailed as fault:
            raise NoAnswer(f"The command {fault}.") from None

    def close(self) -> None:
        self._program.close()


class PythonCallable:
    """`module:function`, imported once for each thread in a child process, and after a crash."""

    def __init__(self, target: str, folder: Path, env: Mapping[str, str], seconds: float) -> None:
        self.name = f"callable:{target}"
        self._argv = [sys.executable, "-P", "-m", f"{__package__}.callee", target]
        self._folder, self._env, self._seconds = folder, env, seconds
        self._children: dict[int, subprocess.Popen[bytes]] = {}

    def __call__(self, task: str) -> str:
        thread = threading.get_ident()
        child = self._children.get(thread) or self._start(thread)
        try:
            reply = wait_for(lambda: _exchange(child, task), self._seconds)
        except TimeoutError:
            self._end(thread)
            raise _too_slow(self._seconds) from None
        if not reply:
            self._end(thread)
        if "answer" not in reply:
            raise NoAnswer(reply.get("error", "Its process ended."))
        return str(reply["answer"])

    def close(self) -> None:
        for thread in list(self._children):
            self._end(thread)

    def _start(self, thread: int) -> subprocess.Popen[bytes]:
        child = self._children[thread] = subprocess.Popen(
            self._argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder,
            env=self._env,
            start_new_session=True,
        )
        reply: Fields = {}
        with suppress(TimeoutError):
            reply = wait_for(lambda: _exchange(child, None), _LOAD_SECONDS)
        if "ready" not in reply:
            self._end(thread)
            raise UsageError(
                f"Cannot load {self._argv[-1]} ({reply.get('error', 'it did not start')}). Give "
                "module:function, as it would be imported from the current folder."
            )
        return child

    def _end(self, thread: int) -> None:
        if child := self._children.pop(thread, None):
            with suppress(BrokenPipeError), child:  # closes the pipes
                kill_group(child)


@dataclass(frozen=True)
class Prompted:
    model: LanguageModel
    system: str
    max_tokens: int

    @property
    def name(self) -> str:
        return self.model.name

    def __call__(self, task: str) -> str:
        try:
            return self.model(Prompt(self.system, task, self.max_tokens)).text
        except PromptRefused as error:
            raise NoAnswer(str(error)) from None


class Answers:
    """Lines {"task", "output"}, from a harness of the user's own."""

    name = "answers"

    def __init__(self, path: Path) -> None:
        problems: list[str] = []
        try:
            self._lines = dict(read_each(path, _by_task, problems))
            if problems:
                raise Unreadable(problems[0])
        except Unreadable as error:
            raise UsageError(f"The answers in {path} cannot be used: {error}.") from None

    def __call__(self, task: str) -> str:
        line = self._lines.get(tuple(task.split()), {"error": "The file has no answer to it."})
        if error := as_text(line.get("error")):
            raise NoAnswer(error)
        return as_text(line.get("output")) or ""


def _by_task(fields: Fields) -> tuple[tuple[str, ...], Fields]:
    if not (task := as_text(fields.get("task"))):
        raise Unreadable('it has no "task"; write {"task", "output"}')
    return tuple(storable(task).split()), fields


def _exchange(child: subprocess.Popen[bytes], task: str | None) -> Fields:
    assert child.stdin and child.stdout
    try:
        if task is not None:
            child.stdin.write(json.dumps(task).encode() + b"\n")
            child.stdin.flush()
        return dict(json.loads(child.stdout.readline()))
    except (OSError, ValueError):
        return {}


def _too_slow(seconds: float) -> NoAnswer:
    return NoAnswer(f"It gave no answer within {seconds:g} seconds.")
