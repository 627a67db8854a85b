"""Loads the files of reasoning/profiles/. core.toml explains each field."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import starmap
from typing import Any

from pyoxigraph import NamedNode

from epigraph.api.assets import asset
from epigraph.kg.schema import shipped_schema
from epigraph.kg.vocabulary import expand


@dataclass(frozen=True)
class Rule:
    query: str
    watches: frozenset[NamedNode]
    via: NamedNode | None
    onward: NamedNode | None
    # Each stored property that the rule sees, and the property that it sees it as.
    reads: dict[NamedNode, NamedNode]


@dataclass(frozen=True)
class Protection:
    name: str
    classes: frozenset[NamedNode]
    properties: frozenset[NamedNode]
    message: str


@dataclass(frozen=True)
class Profile:
    rules: tuple[Rule, ...]
    protections: tuple[Protection, ...]


@cache
def load_profile(name: str) -> Profile:
    """Each file adds its rules and protections to the profiles that it names."""
    paths = sorted(asset("reasoning", "profiles").glob("*.toml"))
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    parts = [file["profiles"][name] for file in files if name in file["profiles"]]
    if not parts:
        raise KeyError(name)

    def named(kind: str) -> list[tuple[str, dict[str, Any]]]:
        tables = {key: table for file in files for key, table in file.get(kind, {}).items()}
        return [(key, tables[key]) for part in parts for key in part.get(kind, ())]

    return Profile(
        tuple(starmap(_rule, named("rules"))), tuple(starmap(_protection, named("protections")))
    )


def _terms(table: dict[str, Any], key: str) -> frozenset[NamedNode]:
    return frozenset(map(expand, table.get(key, ())))


def _rule(name: str, table: dict[str, Any]) -> Rule:
    query = asset("reasoning", "rules", f"{name}.rq").read_text(encoding="utf-8")
    via, onward = (expand(table[key]) if key in table else None for key in ("via", "onward"))
    below = shipped_schema().subproperties
    reads = {each: read for read in _terms(table, "reads") for each in below(read)}
    return Rule(query, _terms(table, "watches"), via, onward, reads)


def _protection(name: str, table: dict[str, Any]) -> Protection:
    return Protection(name, _terms(table, "classes"), _terms(table, "properties"), table["message"])
