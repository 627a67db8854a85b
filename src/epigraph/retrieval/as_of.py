"""Which passages and memos stood at an earlier time."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode

from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import entry_of, sees
from epigraph.retrieval.outline import Item, Outline
from epigraph.retrieval.profiles import profile_of
from epigraph.retrieval.stored_passages import in_records_of

Row = dict[str, Any]


def standing_at(store: Store, moment: datetime) -> dict[str, datetime | None]:
    """What had been said by then, in the version that each note had then, and when it was said.

    What was written later counts only if one of its claims says that it held at the time.
    """
    history: dict[NamedNode, list[Row]] = defaultdict(list)
    for snapshot in store.select("snapshots"):
        history[snapshot["source"]].append(snapshot)
    told_later = store.select("held_at", at=moment)
    standing = dict.fromkeys((row["passage"] or row["claim"]).value for row in told_later)
    for row in store.select("lifetimes"):
        if (said := _said(row, history[row["source"]], moment)) and said <= moment:
            standing[row["record"].value] = said
    return standing


def _said(record: Row, snapshots: list[Row], moment: datetime) -> datetime | None:
    """Its time in the version that was in force, or None if it was not in that version."""
    said: datetime | None = record["time"]
    if said and not record["retiredBy"]:
        return said
    # Of the time before a note was first read, its first snapshot is all that we know.
    in_force = max((n for n, s in enumerate(snapshots) if s["modified"] <= moment), default=0)
    readings, ended_by = [snapshot["activity"] for snapshot in snapshots], record["retiredBy"]
    if record["madeBy"] in readings[in_force + 1 :] or ended_by in readings[: in_force + 1]:
        return None
    if ended_by and ended_by not in readings and record["retired"] <= moment:
        return None
    return said or snapshots[in_force]["time"]


def past_items(
    store: Store, outline: Outline, standing: Collection[str], scope: str
) -> dict[Item, str]:
    """Those that have been retired since, and so have left the indexes, each with its text."""
    items, in_records = {}, in_records_of(store)
    for node in (store.node(NamedNode(iri)) for iri in standing if iri not in outline):
        twins = store.active_subjects(EG.text, node[EG.text])
        if sees(scope, node) and not any(twin.value in standing for twin in twins):
            entry = entry_of(node)
            items[Item((profile_of(node, entry, in_records(node[EG.source])),))] = entry.text
    return items
