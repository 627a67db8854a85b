"""Finds the traces in a conversation: one for each turn, and one for each command that was fixed.

Nobody grades a conversation, so a turn is a failure only on a sign of it, and otherwise ungraded.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from epigraph.evaluation.traces.signs import is_correction, is_fix, is_go_on, own_words
from epigraph.evaluation.traces.trace import Trace
from epigraph.kg.terms import digest

# A fix that comes later than this is more likely other work.
COMMANDS_TO_A_FIX = 20


@dataclass(frozen=True)
class Asked:
    text: str
    id: str | None = None
    time: datetime | None = None
    folder: str | None = None


@dataclass(frozen=True)
class Answered:
    text: str


@dataclass(frozen=True)
class Ran:
    command: str
    error: str | None


@dataclass(frozen=True)
class Stopped:
    """The user interrupted the agent, or refused it a tool."""


Event = Asked | Answered | Ran | Stopped


@dataclass
class Turn:
    asked: Asked
    # The first words of the request that this turn belongs to.
    request: str
    # A digest of all that was said up to the request, the same in each log that repeats it.
    history: str
    answer: str | None = None
    commands: list[Ran] = field(default_factory=list)
    stopped: bool = False
    correction: str | None = None


def turns_in(events: Iterable[Event]) -> list[Turn]:
    turns: list[Turn] = []
    for event in events:
        last = turns[-1] if turns else None
        if isinstance(event, Asked):
            if not (words := own_words(event.text)):
                continue
            acted = last and (last.answer or last.commands or last.stopped)
            if last and acted and is_correction(words, last.answer or "", last.stopped):
                last.correction = words
            history = digest(last and (last.history, last.answer), words)
            request = task = words
            # Alone, a correction, an afterthought or a "go on" would make no sense as a task.
            if last and (last.correction or not acted or is_go_on(words)):
                request, task = last.request, f"{last.request}\n\n{words}"
            turns.append(Turn(replace(event, text=task), request, history))
        elif last and isinstance(event, Answered):
            last.answer = event.text if event.text.strip() else last.answer
        elif last and isinstance(event, Ran):
            last.commands.append(event)
        elif last:
            last.stopped = True
    return turns


def traces_of(turn: Turn, name: str, agent: str | None) -> Iterator[Trace]:
    asked = turn.asked
    base = Trace(name, asked.text, agent=agent, time=asked.time, folder=asked.folder)
    base = replace(base, key=asked.id or turn.history)
    for number, (failed, fix) in enumerate(_fixed(turn.commands), 1):
        told = replace(base, id=f"{name}.{number}", output=failed.command, error=failed.error)
        yield replace(told, passed=False, correction=fix.command)
    output = turn.answer or (turn.commands[-1].command if turn.commands else None)
    if turn.correction:
        yield replace(base, output=output, passed=False, correction=turn.correction)
    elif output:
        yield replace(base, output=output)


def _fixed(commands: list[Ran]) -> Iterator[tuple[Ran, Ran]]:
    """Each command that failed, once however often it was tried, with the one that then worked."""
    seen = set()
    for place, failed in enumerate(commands):
        if failed.error and failed.command not in seen:
            for later in commands[place + 1 : place + 1 + COMMANDS_TO_A_FIX]:
                if not later.error and is_fix(failed.command, later.command):
                    seen.add(failed.command)
                    yield failed, later
                    break
