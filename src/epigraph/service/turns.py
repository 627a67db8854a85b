"""Lets calls run side by side, except one that needs the workspace to itself."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from epigraph.api.progress import report


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._sharing = 0
        self._alone = False

    @contextmanager
    def take(self, alone: bool) -> Iterator[None]:
        with self._changed:
            while self._alone or (alone and self._sharing):
                report("Waiting for another job")
                self._changed.wait(0.2)
            self._alone = alone
            self._sharing += 1
        try:
            yield
        finally:
            with self._changed:
                self._alone = False
                self._sharing -= 1
                self._changed.notify_all()
