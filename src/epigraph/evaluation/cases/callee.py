"""The process in which a user's callable answers tasks, one JSON line each way."""

import asyncio
import inspect
import json
import os
import pkgutil
import sys
from typing import Any

from epigraph.api.processes import exit_with_parent


def main() -> None:
    exit_with_parent()
    # The callable may print or read, which must not touch the protocol.
    tasks, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def reply(**fields: Any) -> None:
        print(json.dumps(fields), file=replies, flush=True)

    sys.path.insert(0, "")
    # A cached module is known by its size and second, so a quick edit could go unseen.
    sys.dont_write_bytecode = True
    try:
        function = pkgutil.resolve_name(sys.argv[1])
        if not callable(function):
            raise TypeError("it is not callable")
    except Exception as error:
        return reply(error=f"{type(error).__name__}: {error}")
    reply(ready=True)
    with asyncio.Runner() as runner:
        for line in tasks:
            try:
                answer = function(json.loads(line))
                answer = runner.run(answer) if inspect.iscoroutine(answer) else answer
                if not isinstance(answer, str):
                    answer = "" if answer is None else json.dumps(answer, default=str)
                reply(answer=answer)
            except Exception as error:
                reply(error=f"{type(error).__name__}: {error}")
    return None


if __name__ == "__main__":
    main()
