"""Triples that come with a memo."""

from pyoxigraph import BlankNode, Literal, NamedNode

from epigraph.api.errors import UsageError
from epigraph.axioms.facts.checking import ask_of_facts, check_facts, propose_clash, undisputed
from epigraph.axioms.facts.vocabulary import Vocabulary, vocabulary_of
from epigraph.axioms.reading import read_turtle
from epigraph.claims.memos import storable
from epigraph.kg.change import Change
from epigraph.kg.facts import Facts
from epigraph.kg.node import Node
from epigraph.kg.statements import line_of
from epigraph.kg.terms import Fact, mint
from epigraph.kg.vocabulary import EG, OURS, OWL, PROV, RDF
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.objection import insist
from epigraph.retrieval.hits import Reader

MAX_TRIPLES = 200


class Told:
    def __init__(self, graph: Graph, turtle: str) -> None:
        self._graph = graph
        self._vocabulary = vocabulary_of(graph.own)
        facts = list(dict.fromkeys(read_turtle(turtle, graph.own)[0]))
        if len(facts) > MAX_TRIPLES:
            raise UsageError(f"That is over {MAX_TRIPLES} triples. Remember fewer at a time.")
        self._facts = [_checked(fact, self._vocabulary) for fact in facts]

    @property
    def text(self) -> str:
        return " ".join(f"{self._vocabulary.sentence(fact)}." for fact in self._facts)

    def add_to(self, change: Change, memo: Node) -> list[Node]:
        """Add the facts and their clashes to the memo's change. Returns what they clash with."""
        graph = self._graph
        with graph.gating(change.principal):
            check_facts(graph, change.principal)
            replaced = memo[PROV.wasRevisionOf]
            seen = undisputed(graph, Facts(graph.store, memo[EG.project]))
            known = [fact for fact in seen if not replaced or fact[EG.toldIn] != replaced]
            new = [self._record(change, memo, fact) for fact in self._facts]
            triples = [fact[EG.triple] for fact in known + new]
            insist(self._violations(triples[: len(known)], triples[len(known) :]))
            found = ask_of_facts(graph, "clashes", triples)
        reader, facts = Reader(graph.store), known + new
        sides = (propose_clash(reader, change, [facts[n] for n in ns], why) for ns, why in found)
        return [earlier for earlier, _ in sides]

    def _violations(self, known: list[str], new: list[str]) -> list[str]:
        """Not those of the known facts: they are a note's fault, and a refusal would quote it."""
        graph, subjects = self._graph, [subject for subject, _, _ in self._facts]

        def given(triples: list[str]) -> set[str]:
            return set(graph.own_shapes.violations({*graph.own.axioms, *triples}, subjects))

        found = given(known + new)
        return sorted(found and found - (given(known) - given(new)))

    def _record(self, change: Change, memo: Node, fact: Fact) -> Node:
        words = storable(self._vocabulary.sentence(fact))
        shared = (EG.project, EG.time, EG.timeOrigin, PROV.wasAttributedTo)
        iri = change.create(
            mint("fact"),
            EG.Fact,
            {
                **{predicate: memo[predicate] for predicate in shared},
                EG.triple: line_of(fact),
                EG.text: words,
                EG.statement: words,
                EG.toldIn: memo.iri,
            },
        )
        return Node(iri, change.added[iri])


def _checked(fact: Fact, vocabulary: Vocabulary) -> Fact:
    subject, predicate, value = fact
    if isinstance(subject, BlankNode) or isinstance(value, BlankNode):
        raise UsageError("A remembered triple names its things. Use an IRI, such as thing:ada.")
    if any(isinstance(term, NamedNode) and term.value.startswith(OURS) for term in fact):
        raise UsageError("A remembered triple cannot use Epigraph's own terms or records.")
    kind = OWL.DatatypeProperty if isinstance(value, Literal) else OWL.ObjectProperty
    term, kind = (value, OWL.Class) if predicate == RDF.type else (predicate, kind)
    if not vocabulary.is_a(term, kind):
        raise UsageError(
            f"{term} is not an owl:{kind.value.removeprefix(OWL.base)} of the workspace's "
            "ontology. Use one that is, or add it with `assert`."
        )
    if isinstance(value, Literal) and (text := storable(value.value)) != value.value:
        kept = {"language": value.language} if value.language else {"datatype": value.datatype}
        return subject, predicate, Literal(text, **kept)
    return fact
