"""Runs a program of the user's own on some text, within a time limit."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from epigraph.models.language.failures import excerpt
from epigraph.models.language.protocol import LONGEST_REPLY_BYTES
from epigraph.models.language.waiting import wait_until


class ProgramFailed(Exception):
    """The message completes "the program …"."""


@dataclass(frozen=True)
class Program:
    argv: Sequence[str]
    folder: Path
    seconds: float
    _running: set[subprocess.Popen[bytes]] = field(default_factory=set)

    def __call__(self, text: str, environment: Mapping[str, str]) -> str:
        """Its standard output for this input. Raises `ProgramFailed` or `TimeoutError`."""
        # Files, since a pipe stays open for as long as anything that the program started lives.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(text.encode(errors="replace"))
            stdin.seek(0)
            try:
                child = subprocess.Popen(
                    self.argv,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=self.folder,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise ProgramFailed(f"could not be started ({error.strerror})") from None
            self._running.add(child)
            try:
                wait_until(lambda tick: _has_ended(child, tick, stdout, stderr), self.seconds)
            finally:
                self._running.discard(child)
                kill_group(child)
            printed = _read(stdout)
            if child.returncode == 0 and printed.strip():
                return printed
            fault = f"ended with {child.returncode}" if child.returncode else "printed nothing"
            last_words = excerpt(_read(stderr).strip().rpartition("\n")[2])
        raise ProgramFailed(f"{fault} ({last_words})" if last_words else fault)

    def close(self) -> None:
        for child in self._running.copy():
            kill_group(child)


def _has_ended(child: subprocess.Popen[bytes], tick: float, *outputs: IO[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(tick)
    if any(os.fstat(output.fileno()).st_size > LONGEST_REPLY_BYTES for output in outputs):
        raise ProgramFailed("printed far more than a reply")
    return child.returncode is not None


def kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a dead group
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(LONGEST_REPLY_BYTES).decode(errors="replace")
