"""Ingests a vault whenever a file in it changes."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from epigraph.api.errors import EpigraphError, UsageError
from epigraph.api.results import IngestResult
from epigraph.api.workspace import Workspace, outcome

# Files that could not be read, and drives that come back, raise no event.
RESCAN_SECONDS = 120


def follow(
    workspace: Workspace, vault: Path, tell: Callable[[str], None]
) -> Iterator[IngestResult]:
    """Yields the first ingest's result, then each that differs. A save never waits for the last."""
    if not vault.is_dir():
        raise UsageError(f"{vault} is not a folder. Check the path and that its drive is mounted.")
    unwatched = watchfiles.DefaultFilter(
        ignore_dirs=[".git", ".obsidian", "node_modules"], ignore_paths=[workspace.folder]
    )
    events = watchfiles.watch(
        vault,
        watch_filter=unwatched,
        debounce=400,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    jobs: list[str] = []
    scanned, last = -float("inf"), None
    for changes in events:
        try:
            if changes or time.monotonic() - scanned > RESCAN_SECONDS:
                scanned = time.monotonic()
                jobs.append(workspace.start("ingest", {"paths": [vault]})["id"])
            for job_id in list(jobs):
                jobs.remove(job_id)
                if (job := workspace.wait(job_id, 0))["state"] == "running":
                    jobs.append(job_id)
                    tell(job["progress"] or "Reading files")
                    continue
                result: IngestResult = outcome(job)
                problems = [result["skipped"], result["warnings"], result["failed"]]
                if result["added"] or result["updated"] or result["retired"] or problems != last:
                    yield result
                last = problems
        except EpigraphError as error:
            if last is None and isinstance(error, UsageError):
                raise
            tell(f"{error} Still watching.")
