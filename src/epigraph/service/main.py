"""The service's entry point. A client starts it in the workspace, holding the workspace's lock."""

import os
import sys
from pathlib import Path

from epigraph.api.errors import EpigraphError


def main() -> None:
    if os.fork():
        return  # The client need not wait for, or reap, the process that stays.
    # Idle BLAS threads spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    from epigraph.service.server import Server

    try:
        server = Server(Path.cwd())
    except EpigraphError as error:
        print(error, end="")
        return
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # This tells the client that we listen.
    server.run()


if __name__ == "__main__":
    main()
