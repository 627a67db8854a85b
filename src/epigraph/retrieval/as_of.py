"""Which passages and memos stood at an earlier time."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode

from epigraph.kg.store import Store

Row = dict[str, Any]


def standing_at(store: Store, moment: datetime) -> set[str]:
    """What had been said by then, in the version that each note had then, retired or not.

    What was written later counts only if one of its claims says that it held at the time.
    """
    history: dict[NamedNode, list[Row]] = defaultdict(list)
    for snapshot in store.select("snapshots"):
        history[snapshot["source"]].append(snapshot)
    standing = {
        row["record"].value
        for row in store.select("lifetimes")
        if _stood(row, history[row["source"]], moment)
    }
    told_later = store.select("held_at", at=moment)
    return standing.union((row["passage"] or row["claim"]).value for row in told_later)


def _stood(record: Row, snapshots: list[Row], moment: datetime) -> bool:
    if record["time"] and not record["retiredBy"]:
        return bool(record["time"] <= moment)
    # Of the time before a note was first read, its first snapshot is all that we know.
    in_force = max((n for n, s in enumerate(snapshots) if s["modified"] <= moment), default=0)
    readings = [snapshot["activity"] for snapshot in snapshots]
    if (
        record["madeBy"] in readings[in_force + 1 :]
        or record["retiredBy"] in readings[: in_force + 1]
    ):
        return False
    if record["retiredBy"] and record["retiredBy"] not in readings and record["retired"] <= moment:
        return False
    return bool((record["time"] or snapshots[in_force]["time"]) <= moment)
