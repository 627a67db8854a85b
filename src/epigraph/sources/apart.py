"""Runs a reader in a child process, so that whatever one file does to it costs only that file."""

import pickle
import subprocess
import sys
from pkgutil import resolve_name

from epigraph.api.processes import exit_with_parent, limit_memory
from epigraph.sources import limits
from epigraph.sources.document import Document, Unreadable


def read_apart(reader: str, data: bytes) -> Document:
    command = [sys.executable, "-P", "-m", __name__, reader, str(limits.MAX_PDF_MEMORY)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=limits.MAX_PDF_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"reading it took over {limits.MAX_PDF_SECONDS} s; split it") from None
    if done.returncode:
        raise Unreadable(
            f"its reader crashed or needed over {limits.MAX_PDF_MEMORY // limits.MEGABYTE} MB; "
            "check that it is not damaged, or split it"
        )
    outcome: Document | Unreadable = pickle.loads(done.stdout)
    if isinstance(outcome, Unreadable):
        raise outcome
    return outcome


def main(reader: str, memory: str) -> None:
    exit_with_parent()
    read = resolve_name(reader)
    limit_memory(int(memory))
    try:
        outcome = read(sys.stdin.buffer.read())
    except Unreadable as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
