"""Progress on stderr: one line that changes on a terminal, an occasional line in a log."""

import os
import sys
import time

_LOG_SECONDS = 15


class ProgressLine:
    def __init__(self) -> None:
        self._step = ""
        self._logged = 0.0

    def show(self, text: str) -> None:
        step = text.partition(":")[0]
        if sys.stderr.isatty():
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r\x1b[K{text[: width - 1]}", end="", file=sys.stderr, flush=True)
        elif step != self._step or time.monotonic() - self._logged > _LOG_SECONDS:
            print(text, file=sys.stderr, flush=True)
            self._logged = time.monotonic()
        self._step = step

    def clear(self) -> None:
        if self._step and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._step = ""
