"""A task, and how to tell a good answer to it."""

from dataclasses import dataclass, field
from typing import Literal

from pyoxigraph import NamedNode

ScorerName = Literal["exact", "numeric", "regex", "code", "judge", "differs"]


@dataclass(frozen=True)
class Case:
    """`wrong` holds answers that have failed. `baselines` says, by name, where the case passes."""

    task: str
    expected: str | None
    scorer: ScorerName
    wrong: tuple[str, ...] = ()
    baselines: dict[str, bool] = field(default_factory=dict)
    traces: tuple[NamedNode, ...] = ()


@dataclass(frozen=True)
class StoredCase:
    iri: NamedNode
    case: Case
    split: str
    origin: str
