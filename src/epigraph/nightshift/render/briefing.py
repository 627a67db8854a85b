"""The morning briefing, from the activities that informed one shift."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pyoxigraph import NamedNode

from epigraph.claims.contradictions import open_contradictions, sides_of
from epigraph.claims.reconcile import statement_of
from epigraph.kg.history import generated, retired
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV, RDFS
from epigraph.nightshift.render.markup import counted, link, plain
from epigraph.nightshift.render.notes import note
from epigraph.nightshift.render.places import BRIEFINGS, FRICTIONS, MEMOS, THREADS, Places

SHOWN = 8

T = TypeVar("T")


class Briefing:
    def __init__(self, places: Places, shift: NamedNode) -> None:
        self._places = places
        self._reader = places.reader
        self._shift = self._reader.node(shift)
        self._activities: list[NamedNode] = self._shift.all(PROV.wasInformedBy)

    def text(self) -> str:
        day = self._shift[PROV.endedAtTime].astimezone()
        sections = {
            "What Came In": list(self._arrivals()),
            "Contradictions To Resolve": list(self._contradictions()),
            "Threads That Grew": self._threads() or ["None."],
            "Left Unchecked": _some(self._shift.all(EG.unchecked), lambda why: f"- {plain(why)}"),
        }
        parts = [
            f"## {name}\n\n" + "\n".join(lines) + "\n" for name, lines in sections.items() if lines
        ]
        return note(f"Briefing for {day:%A} {day.day} {day:%B %Y}", parts)

    def _tonight(
        self,
        kind: NamedNode,
        what: Callable[[Store, NamedNode, NamedNode], list[NamedNode]] = generated,
    ) -> list[Node]:
        store = self._reader.store
        return [
            self._reader.node(iri) for each in self._activities for iri in what(store, each, kind)
        ]

    def _arrivals(self) -> Iterator[str]:
        new = {source.iri for source in self._tonight(EG.Source)}
        edited = {snapshot[EG.snapshotOf] for snapshot in self._tonight(EG.Snapshot)} - new
        gone = self._tonight(EG.Source, retired)
        claims = Counter(
            claim[EG.source] or MEMOS
            for claim in self._tonight(EG.Claim)
            if claim.active and EG.project not in claim.facts
        )
        tally = {
            "new source": len(new),
            "edited source": len(edited),
            "retired source": len(gone),
            "new claim": claims.total(),
            "retired claim": len(self._tonight(EG.Claim, retired)),
        }
        told = [counted(number, noun) for noun, number in tally.items() if number]
        yield f"{', '.join(told)}." if told else "Nothing new."

        def line(source: NamedNode) -> str:
            what = "edited, " if source in edited else ""
            named = self._places.source(BRIEFINGS, source)
            return f"- {named}: {what}{counted(claims[source], 'new claim')}"

        arrived = sorted(
            {*new, *edited, *claims}, key=lambda s: (-claims[s], self._places.title(s))
        )
        listed = _some(arrived, line) + _some(gone, lambda s: f"- {plain(s[EG.title])}: gone")
        yield from ["", *listed] if listed else ()

    def _contradictions(self) -> Iterator[str]:
        def known_by_now(contradiction: Node) -> bool:
            found = self._reader.node(contradiction[PROV.wasGeneratedBy])[PROV.endedAtTime]
            return bool(found <= self._shift[PROV.endedAtTime])

        waiting = list(filter(known_by_now, open_contradictions(self._reader)))
        new = {each.iri for each in waiting if each[PROV.wasGeneratedBy] in self._activities}
        if not waiting:
            unsure = " See what was left unchecked, below." if self._shift[EG.unchecked] else ""
            yield f"None found.{unsure}"
            return
        yield f"{len(waiting):,} open, {len(new):,} of them new."
        waiting.sort(key=lambda each: each.iri not in new)
        for number, contradiction in enumerate(waiting[:SHOWN], 1):
            friction = link(
                "Friction note", self._places.to(BRIEFINGS, FRICTIONS, contradiction.iri)
            )
            yield f"\n{number}. {plain(contradiction[EG.reason])} {friction}"
            for side in sides_of(self._reader, contradiction):
                citation = self._places.citation(BRIEFINGS, side)
                yield f"    - “{plain(statement_of(side))}” ({citation})"
        if len(waiting) > SHOWN:
            yield f"\n`epigraph contradictions` lists the other {len(waiting) - SHOWN:,}."

    def _threads(self) -> list[str]:
        gained: Counter[NamedNode] = Counter()
        for growth in self._tonight(EG.Growth):
            gained[growth[EG.grew]] += growth[EG.gained]

        def line(thread: Node) -> str:
            named = link(thread[RDFS.label], self._places.to(BRIEFINGS, THREADS, thread.iri))
            if thread[PROV.wasGeneratedBy] in self._activities:
                return f"- {named}: new, with {counted(gained[thread.iri], 'claim')}"
            return f"- {named}: {gained[thread.iri]:,} more, {thread[EG.size]:,} in all"

        threads = [thread for thread in map(self._reader.node, gained) if thread.active]
        return _some(sorted(threads, key=lambda t: (-gained[t.iri], t[RDFS.label])), line)


def _some(items: Sequence[T], line: Callable[[T], str]) -> list[str]:
    rest = [f"- and {len(items) - SHOWN:,} more"] if len(items) > SHOWN else []
    return [*map(line, items[:SHOWN]), *rest]
