"""What can be recommended: a note, one record of a JSON Lines file, or a memo."""

import threading
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from pyoxigraph import NamedNode

from epigraph.kg.node import Node
from epigraph.kg.terms import digest
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.draft import Draft
from epigraph.retrieval.chrono.quantizer import Matrix
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.stored_passages import holds_records


@dataclass(frozen=True, slots=True)
class Item:
    """`key` outlasts edits, and says nothing of the text. The passages are in reading order."""

    key: str
    passages: tuple[str, ...]


class Catalogue:
    """Reads a source when it is first needed, and again after a commit has touched it."""

    def __init__(self, memory: Memory) -> None:
        self.store = memory.store
        self._indexes = memory.indexes
        self._lock = threading.Lock()
        self._items: dict[NamedNode, list[Item]] = {}
        self._item_of: dict[str, Item] = {}
        self._touched: set[NamedNode] = set()
        memory.graph.listeners.append(self._follow)

    def item_of(self, passage: str) -> Item | None:
        """The item that holds a current passage or memo."""
        if self._touched or passage not in self._item_of:
            if not self._indexes.passages.copies_of(passage):
                return None
            self.items_in(self.store.value(NamedNode(passage), EG.source) or NamedNode(passage))
        return self._item_of.get(passage)

    def heir_of(self, passage: str) -> Item | None:
        """The same, but it follows a passage through edits of its note and changes of name."""
        if item := self.item_of(passage):
            return item
        node = self.store.node(NamedNode(passage))
        if (source := node[EG.source]) is None:
            return None
        if self.store.is_active(source):
            key = _key(
                source, (node[EG.record] or passage) if self._holds_records(source) else None
            )
            return next((item for item in self.items_in(source) if item.key == key), None)
        twins = self.store.active_subjects(EG.text, node[EG.text])
        heirs = {self.item_of(twin.value) for twin in twins} - {None}
        return heirs.pop() if len(heirs) == 1 else None

    def items_in(self, holder: NamedNode) -> list[Item]:
        """Those of a source, or the one that a memo is."""
        with self._lock:
            while self._touched:
                for item in self._items.pop(self._touched.pop(), ()):
                    for passage in item.passages:
                        del self._item_of[passage]
            if holder not in self._items:
                items = self._items[holder] = self._read(holder)
                self._item_of.update((passage, item) for item in items for passage in item.passages)
            return self._items[holder]

    def seen_by(self, scope: str) -> list[Item]:
        items = filter(None, map(self.item_of, sorted(self._indexes.passages.iris())))
        return [item for item in dict.fromkeys(items) if self.shows(item, scope)]

    def shows(self, item: Item, scope: str) -> bool:
        return item.passages[0] in self._indexes.passages.twins_of(item.passages[0], scope)

    def embedded(self, item: Item) -> tuple[list[str], Matrix]:
        """Those of its passages that have a vector, and the vectors."""
        vector = self._indexes.passages.vector
        found = {iri: each for iri in item.passages if (each := vector(iri)) is not None}
        return list(found), np.array(list(found.values()), np.float32)

    def _read(self, holder: NamedNode) -> list[Item]:
        value, indexed = self.store.value, self._indexes.passages.copies_of
        if indexed(holder.value):
            return [Item(_key(holder, None), (holder.value,))]
        in_records = self._holds_records(holder)
        places = sorted(
            (value(each, EG.line) or value(each, EG.page) or 0, each.value)
            for each in self.store.subjects(EG.source, holder)
            if indexed(each.value)
        )
        parts: dict[str | None, list[str]] = defaultdict(list)
        first_on: dict[int, str] = {}
        for line, iri in places:
            record = in_records and (
                value(NamedNode(iri), EG.record) or first_on.setdefault(line, iri)
            )
            parts[record or None].append(iri)
        return [Item(_key(holder, record), tuple(iris)) for record, iris in parts.items()]

    def _holds_records(self, source: NamedNode) -> bool:
        return holds_records(self.store.value(source, EG.path))

    def _follow(self, draft: Draft) -> None:
        for iri, after in draft.after.items():
            if isinstance(iri, NamedNode) and EG.text in (facts := after or draft.before[iri]):
                self._touched.add(Node(iri, facts)[EG.source] or iri)


def _key(holder: NamedNode, record: str | None) -> str:
    return digest(holder.value, record or "")[:20]
