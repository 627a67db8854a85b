"""What has not been checked for contradictions, so that no list of them looks complete."""

from epigraph.kg.history import awaiting
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG


def unread_claims(store: Store) -> list[str]:
    if not (count := store.select("unread_claims")[0]["count"]):
        return []
    return [f"Claims that are not in English were not checked for contradictions: {count:,}."]


def not_yet_checked(store: Store) -> list[str]:
    behind = any(awaiting(store, EG.Cataloguing)) or any(
        activity.is_a(EG.Cataloguing) or activity[EG.unchecked]
        for activity in map(store.node, awaiting(store, EG.Critique))
    )
    return ["Some notes or memos have not been checked yet. Run `epigraph shift`."] * behind
