"""Each result as a person reads it. Users' text is never read as markup or terminal codes."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from epigraph.api import results

EXCERPT_CHARACTERS = 320

_console = Console(markup=False, emoji=False, highlight=False)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show_result(operation: str, result: Any) -> None:
    _VIEWS[operation](result)
    if isinstance(result, dict):
        _caveats(result)


def _text(words: object, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", str(words)), style)


def _say(words: object, style: str = "") -> None:
    _console.print(_text(words, style), soft_wrap=True)


def _quote(words: str, style: str = "") -> None:
    _console.print(Padding(_text(words, style), (0, 0, 0, 3), expand=False))


def _table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    from rich.table import Column, Table

    table = Table(*(Column(_text(name), overflow="fold") for name in columns), box=None)
    for row in rows:
        table.add_row(*map(_text, row))
    _console.print(table, width=None if _console.is_terminal else 240)


def _short(path: str) -> str:
    return (
        str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path
    )


def _place(hit: results.Hit) -> str:
    if hit["source"] is None:
        return f"remembered {(hit['time'] or '')[:10]}, {hit['id']}"
    place = _short(hit["source"]) + (f":{hit['line']}" if hit["line"] else "")
    extras = [hit["page"] and f"page {hit['page']}", hit["record"] and f"record {hit['record']}"]
    return ", ".join([place, *map(str, filter(None, extras))])


def _caveats(result: Mapping[str, Any]) -> None:
    for key, label in (("skipped", "Skipped"), ("warnings", "Warning on")):
        for problem in result.get(key, ()):
            _say(f"{label} {_short(problem['path'])}: {problem['reason']}", "yellow")
    for key, style in (("notes", "dim"), ("unchecked", "yellow"), ("failed", "red")):
        for sentence in result.get(key, ()):
            _say(sentence, style)


def _counts(result: Mapping[str, Any], *keys: str) -> str:
    return ", ".join(f"{key} {result[key]:,}" for key in keys)


def _ingest(result: results.IngestResult) -> None:
    _say(f"Files: {_counts(result, 'added', 'updated', 'unchanged', 'retired')}")


def _search(result: results.SearchResult | results.BatchAnswer) -> None:
    for rank, hit in enumerate(result["hits"], 1):
        about = " › ".join(dict.fromkeys(filter(None, [hit["title"], hit["heading"]])))
        line = _text(f"{rank}. {_place(hit)}", "bold cyan") + _text(f"  {about}".rstrip(), "dim")
        _console.print(line, soft_wrap=True)
        words = " ".join(hit["text"].split())
        _quote(words if len(words) <= EXCERPT_CHARACTERS else words[:EXCERPT_CHARACTERS] + "…")
        for mark in hit["marks"]:
            later = "the later " if mark["other_is_later"] else ""
            other = f"{later}“{mark['other']['text']}” ({_place(mark['other'])})"
            _quote(f"“{mark['claim']}” is {mark['mark']}, against {other}", "yellow")
    if not result["hits"]:
        _say("Nothing found.")


def _batch(answers: list[results.BatchAnswer]) -> None:
    for answer in answers:
        _say(f"\n{answer['id']} ({answer['ms']:.0f} ms)", "bold")
        _search(answer)
        _caveats(answer)


def _shift(result: results.ShiftResult) -> None:
    from rich.markdown import Markdown

    # What was left unchecked follows below, with the other caveats.
    body = result["text"].split("---\n", 2)[-1].partition("\n## Left Unchecked\n")[0]
    _console.print(Markdown(_CONTROLS.sub("\ufffd", body), hyperlinks=True))
    _say(f"\nIn the graph: {_counts(result, *results.Totals.__annotations__)}")
    _say(f"Briefing: {_short(result['briefing'])}", "bold")


def _finding(finding: results.Finding, number: str = "") -> None:
    kind = "An update. " if finding["verdict"] == "update" else ""
    _say(f"{number}{kind}{finding['reason']} ({finding['score']:.2f})", "bold")
    for name, side in (("a", finding["a"]), ("b", finding["b"])):
        words = _text(f"{name}: “{side['text']}”")
        if finding["spans"][name] != side["text"]:
            words.highlight_words([finding["spans"][name]], "bold red")
        _console.print(Padding(words, (0, 0, 0, 3), expand=False))
        _say(f"      {_place(side)}", "cyan")
    if decided := finding["resolution"]:
        outcome = " ".join(filter(None, [decided["outcome"], decided["kept"]]))
        _quote(f"Resolved by {decided['by']}: {outcome}. {decided['reason'] or ''}", "green")
    _say(f"   {finding['id']}", "dim")


def _contradictions(result: results.ContradictionsResult) -> None:
    for rank, finding in enumerate(result["findings"], 1):
        _finding(finding, f"{rank}. ")
        _say("")
    if not result["findings"]:
        _say("None.")
    elif result["findings"][0]["resolution"]:
        _say(f"{result['total']:,} resolved. `epigraph reopen ID` undoes one.")
    else:
        _say(f"{result['total']:,} open. `epigraph resolve ID OUTCOME` settles one.")
    if result["muted"]:
        _muted(result)


def _muted(result: results.MuteResult | results.ContradictionsResult) -> None:
    _say(f"Muted: {', '.join(map(_short, result['muted'])) or 'nothing'}")


def _memos(result: results.MemosResult) -> None:
    for memo in result["memos"]:
        _say(memo["text"])
        scope = memo["project"] or "everywhere"
        _say(f"   {memo['time'][:10]}, by {memo['by']}, {scope}, {memo['id']}", "dim")
    _say(f"{result['total']:,} in all.")


def _pairs(verdicts: list[results.PairVerdict]) -> None:
    _table(results.PairVerdict.__annotations__, (verdict.values() for verdict in verdicts))


def _remember(result: results.RememberResult) -> None:
    scope = f"in {result['project']}" if result["project"] else "everywhere"
    _say(f"Remembered, to apply {scope}: {result['id']}")
    for label, hits in (("Conflicts with", result["conflicts"]), ("Repeats", result["repeats"])):
        for hit in hits:
            _say(f"{label} {_place(hit)}", "yellow")
            _quote(f"“{hit['text']}”")


def _sparql(result: results.SparqlResult) -> None:
    if "turtle" in result:
        print(result["turtle"], end="")
    elif "boolean" in result:
        _say("yes" if result["boolean"] else "no")
    else:
        names = result["head"]["vars"]
        rows = result["results"]["bindings"]
        _table(names, ([row.get(name, {}).get("value", "") for name in names] for row in rows))


def _node(result: results.NodeResult) -> None:
    pointers = {f"is {name} of": values for name, values in result["referenced_by"].items()}
    for iri, facts in {result["id"]: result["facts"] | pointers, **result["provenance"]}.items():
        _say(iri, "bold")
        for name, values in facts.items():
            _quote(f"{name}: {', '.join(map(str, values))}")


def _check(result: results.CheckResult) -> None:
    logic = {True: "consistent", False: "INCONSISTENT", None: "UNDECIDED"}[result["consistent"]]
    _say(f"SHACL: {'conforms' if result['conforms'] else 'VIOLATED'}\nHermiT: {logic}")
    for problem in result["problems"]:
        _say(problem, "red")


def _jobs(result: results.JobsResult | results.StatusResult) -> None:
    for job in result["jobs"]:
        detail = job["error"]["message"] if job["error"] else job["progress"]
        _say(f"{job['id']}  {job['operation']}  {job['state']}  {detail}".rstrip())
        if question := job["question"]:
            _say(f"{question['system']}\n\n{question['user']}\n")
            _say(f"Answer with: epigraph tell {question['ticket']} ANSWER", "bold")
        if job["result"] is not None:
            show_result(job["operation"], job["result"])
    if not result["jobs"]:
        _say("No jobs.")


def _status(result: results.StatusResult) -> None:
    _say(f"Workspace: {result['workspace']} (format {result['format']}, service {result['pid']})")
    _say(f"Project: {result['project'] or 'none'}\nEmbedder: {result['embedder'] or 'none yet'}")
    _say(f"In the graph: {_counts(result, *results.Totals.__annotations__, 'triples')}")
    if result["waiting_for_vectors"]:
        _say(f"Waiting for vectors: {result['waiting_for_vectors']:,}")
    _jobs(result)


def _schedule(result: Mapping[str, Any]) -> None:
    for file in result["files"]:
        _say(f"{'Removed' if result['removed'] else 'Wrote'} {file}")
    _say(f"To make it take effect, run:\n  {result['next_step']}")


_VIEWS: dict[str, Callable[[Any], None]] = {
    "ingest": _ingest,
    "search": _search,
    "search_batch": _batch,
    "shift": _shift,
    "contradictions": _contradictions,
    "judge_pairs": _pairs,
    "resolve": _finding,
    "reopen": _finding,
    "mute": _muted,
    "remember": _remember,
    "correct": _remember,
    "memos": _memos,
    "tell": _jobs,
    "retire": lambda result: _say(f"Retired {result['retired']:,}."),
    "forget": lambda result: _say(f"Erased {result['erased']:,} records."),
    "node": _node,
    "sparql": _sparql,
    "query": _sparql,
    "export": lambda result: _say(
        f"Wrote {result['triples']:,} triples to {_short(result['path'])}"
    ),
    "check": _check,
    "status": _status,
    "job": _jobs,
    "schedule": _schedule,
    "stop": lambda result: _say("Stopped." if result["stopped"] else "No service was running."),
}
