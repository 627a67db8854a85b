"""Ingests, searches and shifts."""

import re

from epigraph.api import results
from epigraph.cli.views.printing import (
    CONTROLS,
    View,
    console,
    counts,
    place_of,
    quote,
    say,
    short_path,
    show_caveats,
    styled,
)

EXCERPT_CHARACTERS = 320
_SOFT_BREAK = re.compile(r"\n(?=[a-z])")
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\]])*)\]\([^)]*\)")


def show_ingest(result: results.IngestResult) -> None:
    say(f"Files: {counts(result, 'added', 'updated', 'unchanged', 'retired')}")


def show_search(result: results.SearchResult | results.BatchAnswer) -> None:
    for rank, hit in enumerate(result["hits"], 1):
        above = list(
            dict.fromkeys(filter(None, [hit["title"], *(hit["heading"] or "").split(" › ")]))
        )
        line = styled(f"{rank}. {place_of(hit)}", "bold cyan")
        console.print(line + styled(f"  {' › '.join(above)}".rstrip(), "dim"), soft_wrap=True)
        parts = (_SOFT_BREAK.sub(" ", part) for part in hit["text"].split("\n\n"))
        words = "\n".join(part for part in parts if part not in above) or hit["text"]
        quote(words if len(words) <= EXCERPT_CHARACTERS else words[:EXCERPT_CHARACTERS] + "…")
        if hit["also_in"]:
            quote(f"Also in {', '.join(map(short_path, hit['also_in']))}", "dim")
        show_marks(hit)
    if not result["hits"]:
        say("Nothing found.")


def show_batch(answers: list[results.BatchAnswer]) -> None:
    for answer in answers:
        say(f"\n{answer['id']} ({answer['ms']:.0f} ms)", "bold")
        show_search(answer)
        show_caveats(answer)


def show_shift(result: results.ShiftResult) -> None:
    from rich.markdown import Markdown

    # What was left unchecked follows below, with the other caveats.
    body = result["text"].split("---\n", 2)[-1].partition("\n## Left Unchecked\n")[0]
    body = _LINK.sub(lambda link: "" if link[1] == "Settle it" else link[1], body)
    console.print(Markdown(CONTROLS.sub("\ufffd", body)))
    if result["contradictions"]:
        say("\n`epigraph contradictions` gives the ids to settle them with.", "dim")
    say(f"\nIn the graph: {counts(result, *results.Totals.__annotations__)}")
    say(f"Briefing: {short_path(result['briefing'])}", "bold")


def show_marks(hit: results.Hit) -> None:
    for mark in hit["marks"]:
        other = mark["other"]
        by = f" by “{other['text']}” ({place_of(other)})" if other else ""
        quote(f"“{mark['claim']}” is {mark['mark']}{by}", "yellow")


VIEWS: dict[str, View] = {
    "ingest": show_ingest,
    "search": show_search,
    "search_batch": show_batch,
    "shift": show_shift,
}
