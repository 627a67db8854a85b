"""Asks the worker, and kills it when it takes too long. JPype cannot stop or restart a JVM."""

import subprocess
import sys
import threading
from collections.abc import Iterable
from multiprocessing.connection import Connection, Pipe
from typing import Any

from epigraph.kg.store import ntriples
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import OWL


class Undecided(Exception):
    """The reasoner ran out of time or memory, or failed."""


class Hermit:
    def __init__(self, seconds: float, heap_mb: int) -> None:
        self._seconds = seconds
        self._heap_mb = heap_mb
        self._lock = threading.RLock()
        self._worker: tuple[subprocess.Popen[bytes], Connection[Any, Any]] | None = None

    def another(self) -> "Hermit":
        """One with the same limits and a process of its own."""
        return Hermit(self._seconds, self._heap_mb)

    def is_consistent(self, facts: Iterable[Fact]) -> bool:
        return bool(self._ask("is_consistent", facts))

    def is_coherent(self, facts: Iterable[Fact]) -> bool:
        """Consistent, with no class or property that can have no members."""
        return bool(self._ask("is_coherent", facts))

    def explain(self, facts: Iterable[Fact]) -> str:
        """Say why an ontology is not coherent, with a minimal set of its axioms."""
        try:
            return str(self._ask("explain", facts))
        except Undecided as error:
            return f"The axioms clash, but HermiT could not say which. {error}"

    def profile_violations(self, facts: Iterable[Fact]) -> list[str]:
        """What keeps an ontology out of OWL 2 DL."""
        return list(self._ask("profile_violations", facts))

    def start(self) -> "Connection[Any, Any]":
        """Start the JVM without waiting for it, so that it is ready when it is needed."""
        with self._lock:
            if self._worker and self._worker[0].poll() is not None:
                self.close()
            if self._worker is None:
                ours, theirs = Pipe()
                arguments = [str(theirs.fileno()), str(self._heap_mb)]
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", f"{__package__}.worker", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                )
                theirs.close()
                self._worker = process, ours
            return self._worker[1]

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].wait()

    def _ask(self, question: str, facts: Iterable[Fact]) -> Any:
        # The OWL API would fetch an import from the network.
        document = ntriples(fact for fact in facts if fact[1] != OWL.imports)
        return self.ask(f"{__package__}.questions:about", question, document)

    def ask(self, question: str, *arguments: Any) -> Any:
        """Call `module:function` beside the JVM. The arguments and the answer are pickled."""
        with self._lock:
            connection = self.start()
            try:
                connection.send((question, arguments))
                if connection.poll(self._seconds):
                    failure, answer = connection.recv()
                else:
                    failure = f"It took over {self._seconds:g} s; raise `reasoner_seconds`."
            except (EOFError, OSError):
                failure = "Its process ended; service.log in the workspace may say why."
            if failure:
                self.close()
                raise Undecided(failure)
            return answer
