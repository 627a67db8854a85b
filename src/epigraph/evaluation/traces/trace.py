"""One attempt at one task, whatever form it was logged in."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from epigraph.evaluation.cases.case import ScorerName
from epigraph.evaluation.cases.scorers import check_usable
from epigraph.evaluation.json_files import Fields, Text, validated
from epigraph.sources.document import Unreadable
from epigraph.sources.times import BadTime, parse_time


@dataclass(frozen=True, slots=True)
class Trace:
    """`passed` is None where nothing says how it went."""

    id: str | None
    task: str
    output: str | None = None
    passed: bool | None = None
    expected: str | None = None
    scorer: ScorerName | None = None
    error: str | None = None
    correction: str | None = None
    agent: str | None = None
    time: datetime | None = None
    # What tells it from others in place of its id, where one turn is logged under many ids.
    key: str | None = None
    # Where the agent was working.
    folder: str | None = None


class Labels(BaseModel):
    """What a line may say of its trace, in our form and beside a list of messages."""

    id: Text = None
    passed: bool | None = None
    expected: Text = None
    scorer: ScorerName | None = None
    error: Text = None
    correction: Text = None
    agent: Text = None
    time: Text = None

    def on(self, task: str, output: str | None) -> Trace:
        if self.scorer:
            check_usable(self.scorer, self.expected)
        passed = False if self.passed is None and (self.error or self.correction) else self.passed
        told = self.model_dump(include=set(Labels.model_fields))
        told |= {"passed": passed, "time": time_of(self.time)}
        return Trace(task=task, output=output, **told)


class _Line(Labels):
    task: Text
    output: Text = None


def own_trace(fields: Fields) -> Trace:
    line = validated(_Line, fields)
    if line.task is None:
        raise Unreadable('its "task" is empty; fill it in or remove the line')
    if (trace := line.on(line.task, line.output)).passed is None:
        raise Unreadable('it does not say how it went; add "passed": true or false')
    return trace


def time_of(written: str | None) -> datetime | None:
    try:
        return parse_time(written) if written else None
    except BadTime as error:
        raise Unreadable(f"the time {error}") from None
