"""Runs a query against a checkpoint of the store, and gives up on it after a time."""

import json
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

from epigraph.api.errors import EpigraphError, UsageError
from epigraph.api.results import SparqlResult
from epigraph.kg.terms import Term
from epigraph.retrieval.memory import Memory

_CHECKPOINTS = "checkpoints"


def run_query(memory: Memory, query: str, bindings: dict[str, Term]) -> SparqlResult:
    checkpoint = memory.folder / _CHECKPOINTS / uuid.uuid4().hex
    checkpoint.parent.mkdir(exist_ok=True)
    seconds = memory.settings.sparql_seconds
    request = {"query": query, "bindings": {name: str(term) for name, term in bindings.items()}}
    try:
        memory.store.checkpoint(checkpoint)
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.worker", str(checkpoint)],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise EpigraphError(
            f"The query was stopped at its time limit of {seconds:g} s. Narrow it, or raise "
            "`sparql_seconds` in settings.toml."
        ) from None
    finally:
        shutil.rmtree(checkpoint, ignore_errors=True)
    if done.returncode:
        raise UsageError("The query is too large or too deeply nested to run. Simplify it.")
    result: SparqlResult = json.loads(done.stdout)
    if "refusal" in result:
        raise UsageError(result["refusal"])
    return result


def drop_checkpoints(workspace: Path) -> None:
    """A killed service leaves them behind, and they hold text that may be forgotten later."""
    shutil.rmtree(workspace / _CHECKPOINTS, ignore_errors=True)
