"""Checks the facts against the user's ontology. Each clash becomes a contradiction."""

from collections.abc import Iterable
from typing import Any

from pyoxigraph import NamedNode

from epigraph.axioms.facts.notes import read_notes
from epigraph.claims.conflicts.resolving import pair_key, settle_as_before
from epigraph.kg.change import Change, Principal
from epigraph.kg.facts import Facts
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.terms import digest, mint, now
from epigraph.kg.vocabulary import EG, GATE, PROV, RDF
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.own.asking import ask_about
from epigraph.retrieval.hits import Reader
from epigraph.sources.text import clean

_CLASHES = "epigraph.axioms.jvm.clashes"


def has_facts(graph: Graph) -> bool:
    return any(graph.store.facts(RDF.type, EG.Fact))


def check_facts(graph: Graph, principal: Principal) -> None:
    """Do what is due. With no ontology of the user's, or nothing new, it costs nothing."""
    if "facts" in graph.derived.done or not (graph.own.edits or has_facts(graph)):
        return
    with graph.gating(principal):
        read_notes(graph, principal)
        if graph.derived.marks()[GATE.clashesIn] != graph.own.version:
            _retire_outdated_clashes(graph, principal)
            graph.derived.mark({GATE.store: {GATE.clashesIn: [graph.own.version]}})
        projects = {graph.store.value(fact, EG.project) for fact in active(graph.store, EG.Fact)}
        for project in [None, *sorted(projects - {None}, key=str)]:
            while _find_clashes(graph, principal, project):
                pass  # An earlier resolution may have settled one, and so freed its other fact.
        graph.derived.done["facts"] = True


def ask_of_facts(graph: Graph, question: str, *given: Any) -> Any:
    return ask_about(graph.own, graph.schema, graph.hermit, f"{_CLASHES}:{question}", *given)


def _retire_outdated_clashes(graph: Graph, principal: Principal) -> None:
    """Those that rested on an axiom which has gone."""
    store, change = graph.store, Change(EG.FactCheck, principal)
    clashes = list(map(store.node, active(store, EG.Clash)))
    groups = [[store.value(fact, EG.triple) for fact in c.all(EG.involves)] for c in clashes]
    verdicts = ask_of_facts(graph, "still_clash", groups) if groups else []
    for clash in (each for each, holds in zip(clashes, verdicts, strict=True) if not holds):
        against = (s for s in clash.all(EG.side) if store.node(s).is_a(EG.OntologyClaim))
        change.retire(next(against, clash.iri))
    if not all(verdicts):
        graph.commit(change)


def undisputed(graph: Graph, facts: Facts) -> list[Node]:
    """Oldest first, and each triple once. The last fact of each known clash is set aside."""
    reader = Reader(graph.store)

    def age(fact: Node) -> tuple[object, ...]:
        made = reader.node(fact[PROV.wasGeneratedBy])[PROV.startedAtTime]
        return made, reader.in_context(fact)[EG.path] or "", fact[EG.line] or 0, fact[EG.triple]

    aside = {max(dispute, key=age).iri for dispute in facts.disputes}
    kept = sorted((fact for iri, fact in facts.live.items() if iri not in aside), key=age)
    firsts: dict[str, Node] = {}
    for fact in kept:
        firsts.setdefault(fact[EG.triple], fact)
    return list(firsts.values())


def _find_clashes(graph: Graph, principal: Principal, project: NamedNode | None) -> bool:
    facts, scope = undisputed(graph, Facts(graph.store, project)), project or GATE.store
    triples = [fact[EG.triple] for fact in facts]
    state = digest(graph.own.version, *triples)
    if not facts or graph.derived.marks(scope)[GATE.consistent] == state:
        return False
    if not (found := ask_of_facts(graph, "clashes", triples)):
        graph.derived.mark({scope: {GATE.consistent: [state]}})
        return False
    change = Change(EG.FactCheck, principal)
    for numbers, axioms in found:
        propose_clash(Reader(graph.store), change, [facts[n] for n in numbers], axioms)
    graph.commit(change)
    return True


def propose_clash(
    reader: Reader, change: Change, facts: list[Node], axioms: Iterable[str]
) -> list[Node]:
    """The facts come oldest first. Returns the sides: the last two, or the ontology and the one."""
    because, involved = clean("; ".join(axioms)), [fact.iri for fact in facts]
    sides = facts[-2:]
    if len(facts) == 1:
        iri = change.create(
            mint("claim"),
            EG.OntologyClaim,
            {
                EG.title: "Your ontology",
                EG.text: f"{because}.",
                EG.time: now(),
                EG.timeOrigin: EG.fromClock,
                EG.project: facts[0][EG.project],
                EG.involves: involved,
            },
        )
        sides = [Node(iri, change.added[iri]), *facts]
    others = "".join(f"; {fact[EG.statement]}" for fact in facts[:-2])
    lead = "Your ontology rules this out" if len(facts) == 1 else "These cannot both be true"
    clash = change.create(
        mint("contradiction"),
        [EG.Contradiction, EG.Clash],
        {
            EG.side: [side.iri for side in sides],
            EG.involves: involved,
            EG.pair: pair_key(sides),
            EG.score: 1.0,
            EG.reason: f"{lead}: {because}{others}.",
        },
    )
    settle_as_before(reader, change, clash, sides)
    return sides
