"""A program as the model: the prompt is its standard input, and the reply its standard output."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from epigraph.api.errors import ModelUnavailable
from epigraph.models.language.failures import SETTINGS, excerpt, too_slow
from epigraph.models.language.protocol import LONGEST_REPLY_BYTES, Prompt, Reply
from epigraph.models.language.waiting import wait_until


class Command:
    def __init__(
        self, argv: Sequence[str], folder: Path, seconds: float, model: str | None = None
    ) -> None:
        # The arguments stay out of the name, since they may hold a key.
        self.name = f"command:{model + '@' if model else ''}{Path(argv[0]).name}"
        self._argv = [os.path.expanduser(argv[0]), *argv[1:]]  # noqa: PTH111 (Path drops "./")
        self._folder = folder
        self._seconds = seconds
        self._running: set[subprocess.Popen[bytes]] = set()

    def __call__(self, prompt: Prompt) -> Reply:
        # Files, since a pipe stays open for as long as anything that the program started lives.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(prompt.as_text().encode(errors="replace"))
            stdin.seek(0)
            child = self._start(prompt, stdin, stdout, stderr)
            self._running.add(child)
            try:
                wait_until(lambda tick: self._has_ended(child, tick, stdout, stderr), self._seconds)
            except TimeoutError:
                raise too_slow(self.name, self._seconds) from None
            finally:
                self._running.discard(child)
                _kill_group(child)
            text = _read(stdout).strip()
            if child.returncode == 0 and text:
                return Reply(text)
            fault = f"ended with {child.returncode}" if child.returncode else "printed nothing"
            last_words = excerpt(_read(stderr).strip().rpartition("\n")[2])
        raise self._failure(f"{fault} ({last_words})" if last_words else fault)

    def close(self) -> None:
        for child in self._running.copy():
            _kill_group(child)

    def _start(
        self, prompt: Prompt, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        wishes = {
            "EPIGRAPH_MAX_TOKENS": str(prompt.max_tokens),
            "EPIGRAPH_TEMPERATURE": str(prompt.temperature),
        }
        try:
            return subprocess.Popen(
                self._argv,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=self._folder,
                env=os.environ | wishes,
                start_new_session=True,
            )
        except OSError as error:
            raise self._failure(f"could not be started ({error.strerror})") from None

    def _has_ended(self, child: subprocess.Popen[bytes], tick: float, *outputs: IO[bytes]) -> bool:
        with suppress(subprocess.TimeoutExpired):
            child.wait(tick)
        if any(os.fstat(output.fileno()).st_size > LONGEST_REPLY_BYTES for output in outputs):
            raise self._failure("printed far more than a reply")
        return child.returncode is not None

    def _failure(self, fault: str) -> ModelUnavailable:
        return ModelUnavailable(
            f"The language model {self.name} {fault}. Check that `command` {SETTINGS} "
            "reads a prompt on its standard input and prints the answer."
        )


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a dead group
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(LONGEST_REPLY_BYTES).decode(errors="replace")
