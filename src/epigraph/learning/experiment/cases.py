"""An experiment's cases. Each says what users ask and answer, and never how learning will go."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from epigraph.api.errors import UsageError
from epigraph.evaluation.cases.case import Case
from epigraph.evaluation.cases.scorers import check_usable
from epigraph.sources.document import Unreadable

SHIPPED = Path(__file__).with_name("cases.json")


class Episode(BaseModel):
    """An answer must match `expect`. The user gives `correction` each time that one does not."""

    model_config = ConfigDict(extra="forbid")

    tasks: list[str] = Field(min_length=1)
    expect: str
    correction: str | None = None

    @property
    def cases(self) -> list[Case]:
        return [Case(task, self.expect, "regex") for task in self.tasks]


class ExperimentCase(BaseModel):
    """Learning follows each episode. It never sees `checks`, which are answered by `checked_on`."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^[\w-]+$")
    family: str = Field(pattern=r"^\w[\w-]*$")
    episodes: list[Episode] = Field(min_length=1)
    checks: list[Episode] = Field(min_length=1)
    learned_on: str = Field("follower", pattern="^(follower|echo)$")
    checked_on: str = Field("follower", pattern="^(follower|echo)$")


def read_cases(path: Path, names: list[str] | None) -> list[ExperimentCase]:
    try:
        cases = TypeAdapter(list[ExperimentCase]).validate_json(path.read_text("utf-8-sig"))
        for episode in (each for case in cases for each in (*case.episodes, *case.checks)):
            check_usable("regex", episode.expect)
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
        raise UsageError(f"{path} is not a list of cases: {fault}. See docs/learning.md.") from None
    except (OSError, UnicodeDecodeError, Unreadable) as error:
        raise UsageError(f"Cannot use {path}: {error}. Give a JSON file in UTF-8.") from None
    known = {case.name: case for case in cases}
    if not cases or len(known) < len(cases):
        raise UsageError(f"{path} needs one case or more, each with a name of its own.")
    if unknown := set(names or ()) - known.keys():
        raise UsageError(f"There is no case {min(unknown)!a}. Use one of: {', '.join(known)}.")
    return [case for case in cases if not names or case.name in names]
