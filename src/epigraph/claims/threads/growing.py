"""Puts newly linked claims into threads, old or new."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from pyoxigraph import NamedNode

from epigraph.claims.linking import links_of
from epigraph.claims.threads.grouping import Group, grow_groups
from epigraph.claims.threads.naming import name_for
from epigraph.kg.change import Change, Properties
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG, RDFS
from epigraph.retrieval.entries import GLOBAL, sees, statement_of
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.memory import Memory


class Threader:
    def __init__(self, memory: Memory, reader: Reader) -> None:
        self._memory = memory
        self._store = memory.store
        self._reader = reader
        self._stored: dict[NamedNode, Group[NamedNode]] = {}
        self._rarity = cache(memory.indexes.keywords.rarity)
        self._names = {row["name"].casefold() for row in self._store.select("threads")}

    def grow(self, change: Change, new_links: Iterable[NamedNode]) -> None:
        policy = self._memory.policy
        edges = self._edges(new_links)
        for group in grow_groups(edges, self._first_group, policy[EG.threadCohesion]):
            thread = group.thread
            if thread is None:
                sources = {self._reader.node(claim)[EG.source] or claim for claim in group.joined}
                if group.size < policy[EG.minThreadClaims] or len(sources) < 2:
                    continue
                thread = self._store.unused_iri("thread", min(map(str, group.joined)))
                change.create(thread, EG.Thread, {RDFS.label: self.name(group.joined)})
            for claim in group.joined:
                change.replace(claim, {EG.thread: thread})
            growth: Properties = {EG.grew: thread, EG.gained: len(group.joined)}
            change.generate(mint("growth", change.activity, thread), EG.Growth, growth)

    def name(self, claims: Iterable[NamedNode]) -> str:
        found = [self._reader.in_context(self._reader.node(claim)) for claim in claims]
        statements = sorted(set(map(statement_of, found)))
        titles = sorted({claim[part] or "" for claim in found for part in (EG.title, EG.heading)})
        name = name_for(statements, titles, self._rarity, self._names)
        self._names.add(name.casefold())
        return name

    def _edges(self, new_links: Iterable[NamedNode]) -> list[tuple[float, NamedNode, NamedNode]]:
        """The new links, and their ends' older ones, which may now make a thread with them."""
        links = set(new_links)
        for end in {end for link in links for end in self._reader.node(link).all(EG.end)}:
            if self._thread_of(end) is None:
                links.update(links_of(self._reader, end).values())
        return [
            (link[EG.score], ends[0], ends[1])
            for link in map(self._reader.node, sorted(links, key=str))
            if link.active and link.is_a(EG.RelatedLink)
            if all(map(self._may_join, ends := link.all(EG.end)))
        ]

    def _may_join(self, claim: NamedNode) -> bool:
        """Threads are shown to every scope, so they hold only what is global."""
        has_vector = self._memory.indexes.claims.vector(claim.value) is not None
        return has_vector and sees(GLOBAL, self._reader.node(claim))

    def _thread_of(self, claim: NamedNode) -> NamedNode | None:
        thread: NamedNode | None = self._reader.node(claim)[EG.thread]
        return thread if thread and self._reader.node(thread).active else None

    def _first_group(self, claim: NamedNode) -> Group[NamedNode]:
        thread = self._thread_of(claim)
        if thread in self._stored:
            return self._stored[thread]
        members = self._store.active_subjects(EG.thread, thread) if thread else [claim]
        vectors = (self._memory.indexes.claims.vector(member.value) for member in members)
        known = np.stack([vector for vector in vectors if vector is not None])
        group = Group(known.sum(axis=0), len(known), [] if thread else [claim], thread)
        return self._stored.setdefault(thread, group) if thread else group
