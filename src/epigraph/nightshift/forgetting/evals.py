"""What forgetting means for traces, cases, forecasts and research."""

from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.distiller.naming import TEXTS_READ, pile_names
from epigraph.distiller.triage import EXAMPLES, wording
from epigraph.evaluation.records import tombstone, trace_tombstone
from epigraph.kg.change import Change
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, RDF, RDFS

FORGETTABLE = (EG.ImportedFile, EG.Trace, EG.EvalCase, EG.Forecast, EG.Hypothesis, EG.Observation)


def records_for(node: Node) -> list[NamedNode]:
    """A case goes with its failures, or the next round would make it again."""
    return [node.iri, *node.all(EG.fromTrace)] if any(map(node.is_a, FORGETTABLE)) else []


def import_tombstones(doomed: dict[NamedNode, Node], named: list[NamedNode]) -> list[str]:
    """A trace that was picked out stays in its file, which the next import reads again."""
    files = (node for node in doomed.values() if node.is_a(EG.ImportedFile))
    traces = (doomed[iri] for iri in named if doomed[iri].is_a(EG.Trace))
    return [*(tombstone(Path(file[EG.path])) for file in files), *map(trace_tombstone, traces)]


def spent_piles(store: Store, doomed: dict[NamedNode, Node]) -> list[NamedNode]:
    """Those with no failure left. A retired one's name may come from any failure of its scope."""
    scopes = {node[EG.project] for node in doomed.values() if node.is_a(EG.Trace)}
    piles = store.subjects(RDF.type, EG.Pile) if scopes else ()
    return [
        pile
        for pile in piles
        if store.value(pile, EG.project) in scopes
        and all(member in doomed for member in store.subjects(EG.pile, pile))
    ]


def rename_piles(store: Store, change: Change, doomed: dict[NamedNode, Node]) -> None:
    """A pile's name is made of its failures' words."""
    piles = list({node[EG.pile] for node in doomed.values()} - {None, *doomed})
    left = [
        [each for each in store.subjects(EG.pile, pile) if each not in doomed] for pile in piles
    ]

    def words(trace: Node) -> str:
        return wording(trace[EG.task], trace[EG.errorMessage] or "", trace[EG.correction] or "")

    texts = [[words(store.node(each)) for each in members[:TEXTS_READ]] for members in left]
    for pile, members, name in zip(piles, left, pile_names(texts), strict=True):
        change.replace(pile, {RDFS.label: name, EG.typical: members[:EXAMPLES]})
