"""The append-only checks, which no look at the resulting graph could make."""

from collections.abc import Iterator, Sequence

from epigraph.kg.schema import Schema
from epigraph.kg.terms import Description
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.profiles import Protection


def breaches(draft: Draft, protections: Sequence[Protection], schema: Schema) -> Iterator[str]:
    for node, after in draft.after.items():
        if not (before := draft.before[node]):
            continue
        classes = schema.classes_of(before)
        for protection in protections:
            if not classes.isdisjoint(protection.classes) and _breaks(protection, before, after):
                yield f"{node.value} is protected ({protection.name}): {protection.message}"


def _breaks(protection: Protection, before: Description, after: Description) -> bool:
    if not protection.properties:
        return before != after
    return any(before.get(p, set()) - after.get(p, set()) for p in protection.properties)
