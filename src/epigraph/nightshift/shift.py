"""One night: scout, catalog, cartograph, critique, edit, and the briefing."""

from pathlib import Path

from epigraph.api.errors import UsageError
from epigraph.api.results import ShiftResult
from epigraph.claims.neighbourhood import INTAKE, Neighbourhood
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import unhandled
from epigraph.kg.vocabulary import EG, PROV
from epigraph.nightshift.cartograph import cartograph
from epigraph.nightshift.catalog import catalog
from epigraph.nightshift.critique import critique
from epigraph.nightshift.edit import edit
from epigraph.nightshift.ingest import ingest, pipeline, reporting_failure
from epigraph.nightshift.render.folder import OutputFolder
from epigraph.nightshift.render.stage import render
from epigraph.nightshift.totals import totals
from epigraph.retrieval.entries import Collection
from epigraph.retrieval.memory import Memory

_BRIEFED = (*INTAKE, EG.Cartography, EG.Critique, EG.Editing)


def run_shift(memory: Memory, principal: Principal, vault: Path, out: Path | None) -> ShiftResult:
    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Give --out a folder.")
    change = Change(EG.Shift, principal)
    read = ingest(memory, principal, [vault])
    unchecked, failed = read["unchecked"], read["failed"]
    with pipeline(memory):
        with reporting_failure(failed, "Making, linking and checking claims"):
            catalog(memory, principal)
            memory.embedding.fill(Collection.CLAIMS)
            unchecked += memory.embedding.unread(Collection.CLAIMS)
            around = Neighbourhood(memory)
            cartograph(around, principal)
            with reporting_failure(failed, "Looking for contradictions"):
                unchecked += critique(around, principal)
            edit(around, principal)
        skipped = [f"{each['path']} was skipped: {each['reason']}." for each in read["skipped"]]
        change.note(
            {
                PROV.wasInformedBy: unhandled(memory.store, EG.Shift, *_BRIEFED),
                EG.unchecked: [*failed, *unchecked, *skipped],
            }
        )
        memory.graph.commit(change)
        for target in (None, out) if out else (None,):
            folder = OutputFolder(memory.folder, target)
            briefing, text = render(memory.store, folder, change.activity)
            read["warnings"] += folder.left_alone
    return {
        **totals(memory.store),
        "skipped": read["skipped"],
        "warnings": read["warnings"],
        "unchecked": unchecked,
        "failed": failed,
        "briefing": str(briefing),
        "text": text,
    }
