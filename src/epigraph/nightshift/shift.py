"""One night: scout, catalog, cartograph, critique, edit, and the briefing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from epigraph.api.errors import UsageError
from epigraph.api.results import ShiftResult
from epigraph.claims.neighbourhood import INTAKE, Neighbourhood
from epigraph.kg.change import Change
from epigraph.kg.history import unhandled
from epigraph.kg.vocabulary import EG, PROV
from epigraph.models.language.budget import BudgetSpent
from epigraph.nightshift.backlog import Night, OutOfTime
from epigraph.nightshift.cartograph import cartograph
from epigraph.nightshift.catalog import catalog
from epigraph.nightshift.critique import critique
from epigraph.nightshift.edit import edit
from epigraph.nightshift.ingest import ingest, pipeline, reporting_failure
from epigraph.nightshift.render.folder import OutputFolder
from epigraph.nightshift.render.stage import render
from epigraph.nightshift.totals import totals
from epigraph.retrieval.entries import Collection

_BRIEFED = (*INTAKE, EG.Cartography, EG.Critique, EG.Editing, EG.Resolving)


def run_shift(night: Night, vault: Path, out: Path | None) -> ShiftResult:
    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Give --out a folder.")
    memory, change = night.memory, Change(EG.Shift, night.principal)
    read = ingest(memory, night.principal, [vault])
    unchecked, failed = read["unchecked"], read["failed"]
    with pipeline(memory):
        _stages(night, unchecked, failed)
        skipped = [f"{each['path']} was skipped: {each['reason']}." for each in read["skipped"]]
        change.note(
            {
                PROV.wasInformedBy: unhandled(memory.store, EG.Shift, *_BRIEFED),
                EG.unchecked: [*unchecked, *skipped],
                EG.unfinished: failed,
            }
        )
        memory.graph.commit(change)
        for target in (None, out) if out else (None,):
            folder = OutputFolder(memory.folder, target)
            briefing, text = render(memory.store, folder, change.activity)
            read["warnings"] += folder.left_alone
    assisted = [night.language_model.name] if night.language_model else []
    return {
        **totals(memory.store),
        "skipped": read["skipped"],
        "warnings": read["warnings"],
        "unchecked": unchecked,
        "failed": failed,
        "models": [memory.embedding.name, memory.settings.nli, *assisted],
        "briefing": str(briefing),
        "text": text,
    }


def _stages(night: Night, unchecked: list[str], failed: list[str]) -> None:
    """A stage that stops short leaves the later ones to work on what it did finish."""
    around = Neighbourhood(night.memory)
    with _stage(failed, "Making claims"):
        catalog(night, unchecked)
    with _stage(failed, "Linking claims and looking for contradictions"):
        night.memory.embedding.fill(Collection.CLAIMS)
        with _stage(failed, "Linking claims"):
            cartograph(night, around)
        with _stage(failed, "Looking for contradictions"):
            critique(night, around, unchecked)
        edit(night, around)


@contextmanager
def _stage(failed: list[str], what: str) -> Iterator[None]:
    with reporting_failure(failed, what):
        try:
            yield
        except (OutOfTime, BudgetSpent) as error:
            spent = "its time" if isinstance(error, OutOfTime) else "its language-model calls"
            failed.append(f"{what} is unfinished: the shift used up {spent}. The next one goes on.")
