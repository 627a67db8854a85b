"""Which project a new record belongs to."""

from epigraph.api.errors import UsageError
from epigraph.api.operations.memory import Scope
from epigraph.service.callers import Caller


def project_for(caller: Caller, scope: Scope | None) -> str | None:
    if scope == "project" and caller.project is None:
        raise UsageError(f"{caller.cwd} is in no git repository. Use the scope `global`.")
    return None if scope == "global" else caller.project
