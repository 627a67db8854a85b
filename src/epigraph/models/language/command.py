"""A program as the model: the prompt is its standard input, and the reply its standard output."""

import os
from collections.abc import Sequence
from pathlib import Path

from epigraph.api.errors import ModelUnavailable
from epigraph.models.language.failures import SETTINGS, too_slow
from epigraph.models.language.program import Program, ProgramFailed
from epigraph.models.language.protocol import Prompt, Reply


class Command:
    def __init__(
        self, argv: Sequence[str], folder: Path, seconds: float, model: str | None = None
    ) -> None:
        # The arguments stay out of the name, since they may hold a key.
        self.name = f"command:{model + '@' if model else ''}{Path(argv[0]).name}"
        program = os.path.expanduser(argv[0])  # noqa: PTH111 (Path drops "./")
        self._program = Program([program, *argv[1:]], folder, seconds)

    def __call__(self, prompt: Prompt) -> Reply:
        wishes = {
            "EPIGRAPH_MAX_TOKENS": str(prompt.max_tokens),
            "EPIGRAPH_TEMPERATURE": str(prompt.temperature),
        }
        try:
            return Reply(self._program(prompt.as_text(), os.environ | wishes).strip())
        except TimeoutError:
            raise too_slow(self.name, self._program.seconds) from None
        except ProgramFailed as fault:
            raise ModelUnavailable(
                f"The language model {self.name} {fault}. Check that `command` {SETTINGS} "
                "reads a prompt on its standard input and prints the answer."
            ) from None

    def close(self) -> None:
        self._program.close()
