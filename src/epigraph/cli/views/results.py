"""Chooses the view for each operation's result, and shows the service's own."""

from collections.abc import Callable, Mapping
from typing import Any

from epigraph.api import results
from epigraph.cli.views.claims import (
    show_contradictions,
    show_finding,
    show_memos,
    show_muted,
    show_pairs,
    show_remember,
)
from epigraph.cli.views.graph import show_check, show_node, show_sparql
from epigraph.cli.views.notes import show_batch, show_ingest, show_search, show_shift
from epigraph.cli.views.printing import counts, say, short_path, show_caveats


def show_result(operation: str, result: Any) -> None:
    _VIEWS[operation](result)
    if isinstance(result, dict):
        show_caveats(result)


def _jobs(result: results.JobsResult | results.StatusResult) -> None:
    for job in result["jobs"]:
        detail = job["error"]["message"] if job["error"] else job["progress"]
        say(f"{job['id']}  {job['operation']}  {job['state']}  {detail}".rstrip())
        if question := job["question"]:
            say(f"{question['system']}\n\n{question['user']}\n")
            say(f"Answer with: epigraph tell {question['ticket']} ANSWER", "bold")
        if job["result"] is not None:
            show_result(job["operation"], job["result"])
    if not result["jobs"]:
        say("No jobs.")


def _status(result: results.StatusResult) -> None:
    say(f"Workspace: {result['workspace']} (format {result['format']}, service {result['pid']})")
    say(f"Project: {result['project'] or 'none'}\nEmbedder: {result['embedder'] or 'none yet'}")
    say(f"In the graph: {counts(result, *results.Totals.__annotations__, 'triples')}")
    if result["waiting_for_vectors"]:
        say(f"Waiting for vectors: {result['waiting_for_vectors']:,}")
    _jobs(result)


def _schedule(result: Mapping[str, Any]) -> None:
    for file in result["files"]:
        say(f"{'Removed' if result['removed'] else 'Wrote'} {file}")
    say(f"To make it take effect, run:\n  {result['next_step']}")


_VIEWS: dict[str, Callable[[Any], None]] = {
    "ingest": show_ingest,
    "search": show_search,
    "search_batch": show_batch,
    "shift": show_shift,
    "contradictions": show_contradictions,
    "judge_pairs": show_pairs,
    "resolve": show_finding,
    "reopen": show_finding,
    "mute": show_muted,
    "remember": show_remember,
    "correct": show_remember,
    "memos": show_memos,
    "tell": _jobs,
    "retire": lambda result: say(f"Retired {result['retired']:,}."),
    "forget": lambda result: say(f"Erased {result['erased']:,} records."),
    "node": show_node,
    "sparql": show_sparql,
    "query": show_sparql,
    "export": lambda result: say(
        f"Wrote {result['triples']:,} triples to {short_path(result['path'])}"
    ),
    "check": show_check,
    "status": _status,
    "job": _jobs,
    "schedule": _schedule,
    "stop": lambda result: say("Stopped." if result["stopped"] else "No service was running."),
}
