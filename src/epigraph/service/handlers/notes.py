import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.results import ForgetResult, IngestResult, RetireResult, ShiftResult
from epigraph.api.settings import LanguageModelSettings
from epigraph.models.language.ask_tell import AskTell
from epigraph.models.language.budget import Budgeted
from epigraph.models.language.opening import open_language_model
from epigraph.models.language.protocol import LanguageModel
from epigraph.nightshift import retiring
from epigraph.nightshift.backlog import Night
from epigraph.nightshift.forgetting import erasure, targets
from epigraph.nightshift.ingest import ingest as run_ingest
from epigraph.nightshift.shift import run_shift
from epigraph.service.callers import Call
from epigraph.service.inputs import iri_in

__all__ = ["forget", "ingest", "retire", "shift"]


def ingest(call: Call, paths: list[Path]) -> IngestResult:
    return run_ingest(call.memory, call.principal, paths)


def shift(
    call: Call, vault: Path, out: Path | None, minutes: float | None, ask: bool
) -> ShiftResult:
    if minutes is not None and not minutes > 0:
        raise UsageError(f"minutes is {minutes:g}. Give a number above 0.")
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    with _language_model(call, ask) as model:
        return run_shift(Night(call.memory, call.principal, model, deadline), vault, out)


@contextmanager
def _language_model(call: Call, ask: bool) -> Iterator[LanguageModel | None]:
    """The caller, if it offers itself; else the one in the user's settings; else none."""
    settings = call.memory.settings.language_model
    if ask:
        call.job.asker = AskTell(call.principal.agent or "you")
        yield Budgeted(call.job.asker, (settings or LanguageModelSettings()).max_calls)
    elif settings:
        with closing(open_language_model(settings, call.memory.folder)) as model:
            yield Budgeted(model, settings.max_calls)
    else:
        yield None


def retire(call: Call, node_id: str) -> RetireResult:
    return {"retired": retiring.retire(call.memory, call.principal, _iri_or_path(call, node_id))}


def forget(call: Call, target: str, yes: bool) -> ForgetResult:
    records = targets.records_at(call.memory.store, _iri_or_path(call, target))
    if not yes:
        raise UsageError(f"Forgetting {target} cannot be undone. Add --yes to go ahead.")
    call.jobs.drop_results()
    return erasure.forget(call.memory, call.principal, records)


def _iri_or_path(call: Call, text: str) -> NamedNode | Path:
    if not text.strip():
        raise UsageError("The target is empty. Give an id or a path.")
    if text.lstrip("<").startswith("urn:"):
        return iri_in(text)
    return call.caller.locate(Path(text), call.memory.store)
