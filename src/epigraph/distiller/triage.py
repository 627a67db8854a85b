"""Sorts the standing failures of one scope into piles. A pile keeps its id while it lasts."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from pyoxigraph import NamedNode

from epigraph.api.operations.evaluation_results import Pile
from epigraph.api.progress import report
from epigraph.distiller.corpus import Failure, without_boilerplate
from epigraph.distiller.naming import TEXTS_READ, pile_names
from epigraph.evaluation.records import RECORDS_AT_ONCE, of_scope, shortened
from epigraph.kg.change import Principal
from epigraph.kg.history import active
from epigraph.kg.store import Store
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG, RDFS
from epigraph.retrieval.memory import Memory

EXAMPLES = 3


@dataclass(frozen=True)
class Cluster:
    """`members` has the most typical first."""

    name: str
    members: list[Failure]


def cluster(memory: Memory, failures: list[Failure]) -> list[Cluster]:
    """Biggest first. Failures that say the same count as one, or they would bend the piles."""
    if not failures:
        return []
    # These bring in much of scipy, which the service starts sooner without.
    from epigraph.distiller.meanings import meanings
    from epigraph.distiller.piling import pile_labels

    alike: dict[tuple[str, str, str], list[Failure]] = defaultdict(list)
    for failure, task in zip(
        failures, without_boilerplate([f.task for f in failures]), strict=True
    ):
        alike[task, failure.error, failure.correction].append(failure)
    said = list(alike)
    vectors = meanings(memory, said)
    report("Sorting failures into piles")
    labels = pile_labels(vectors)
    groups = []
    for rows in np.split(labels.argsort(kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
        typical_first = rows[np.argsort(-vectors[rows] @ vectors[rows].sum(axis=0), kind="stable")]
        groups.append([said[row] for row in typical_first])
    groups.sort(key=lambda group: -sum(len(alike[each]) for each in group))
    names = pile_names([[wording(*each) for each in group[:TEXTS_READ]] for group in groups])
    return [
        Cluster(name, [failure for each in group for failure in alike[each]])
        for name, group in zip(names, groups, strict=True)
    ]


def wording(task: str, error: str, correction: str) -> str:
    """What a failure's pile is named from."""
    return "\n".join(filter(None, (correction or task, error.strip().rpartition("\n")[2])))


def store_piles(
    memory: Memory, principal: Principal, project: str | None, clusters: list[Cluster]
) -> None:
    """Each cluster takes over the pile that most of its members lay in, unless a bigger has."""
    store, placed = memory.store, dict[NamedNode, Cluster]()
    with memory.graph.changing(EG.Triage, principal) as change:
        for each in clusters:
            earlier = Counter(member.pile for member in each.members).most_common()
            free = (p for p, _ in earlier if p and p not in placed and store.is_active(p))
            if (iri := next(free, None)) is None:
                scope = change.in_project(project)
                iri = change.create(mint("pile"), EG.Pile, {EG.project: scope})
            placed[iri] = each
            examples = list({member.task: member.iri for member in each.members}.values())
            change.replace(iri, {RDFS.label: each.name, EG.typical: examples[:EXAMPLES]})
    moves = [(m.iri, iri) for iri, each in placed.items() for m in each.members if m.pile != iri]
    for start in range(0, len(moves), RECORDS_AT_ONCE):
        report("Storing piles", start, len(moves))
        with memory.graph.changing(EG.Triage, principal) as change:
            for trace, pile in moves[start : start + RECORDS_AT_ONCE]:
                change.replace(trace, {EG.pile: pile})
    if gone := [
        p.iri for p in of_scope(store, active(store, EG.Pile), project) if p.iri not in placed
    ]:
        with memory.graph.changing(EG.Triage, principal) as change:
            for pile in gone:
                change.retire(pile)


def piles_of(store: Store, failures: list[Failure], latest: set[NamedNode]) -> list[Pile]:
    """As they are stored, biggest first. `latest` are the imports of the latest round."""
    held: dict[NamedNode, list[Failure]] = defaultdict(list)
    for failure in failures:
        held[store.value(failure.iri, EG.pile)].append(failure)
    piles: list[Pile] = [
        {
            "id": iri.value,
            "name": store.value(iri, RDFS.label),
            "size": len(members),
            "new": sum(member.imported_in in latest for member in members),
            "kinds": dict(Counter(member.kind for member in members).most_common()),
            "examples": [_example(store, each) for each in store.node(iri).all(EG.typical)],
            "traces": [member.id for member in members],
        }
        for iri, members in held.items()
    ]
    return sorted(piles, key=lambda pile: (-pile["size"], pile["name"]))


def _example(store: Store, trace: NamedNode) -> str:
    node = store.node(trace)
    said = (node[EG.task], node[EG.errorMessage], node[EG.correction])
    return " → ".join(shortened(" ".join(text.split()), 160) for text in said if text)
