"""Readings of files, as triples."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.progress import report
from epigraph.claims.concepts import concepts
from epigraph.claims.extraction import claims_in
from epigraph.claims.reconcile import carry_over
from epigraph.kg.change import Change, Principal, Properties
from epigraph.kg.terms import Value, digest, mint, to_python, to_term
from epigraph.kg.vocabulary import EG, PROV, RDF
from epigraph.reasoning.graph import Graph
from epigraph.retrieval.hits import said_time
from epigraph.retrieval.stored_passages import content_of, title_of
from epigraph.sources.document import Document, TimeOrigin
from epigraph.sources.language import width
from epigraph.sources.passages import Passage, blocks_of
from epigraph.sources.text import clean

PASSAGES_AT_ONCE = 2000

_PARTLY_READ = "partly read"
_ORIGINS = {
    TimeOrigin.PROPERTY: EG.fromProperty,
    TimeOrigin.FILE_NAME: EG.fromFileName,
    None: EG.fromFileModified,
}
_CONTENT = tuple(content_of(Passage("", "", None, None, (), None), None))


@dataclass(frozen=True)
class Reading:
    path: Path
    content_hash: str
    modified: datetime
    document: Document
    passages: list[Passage]
    source: NamedNode | None  # None for a file that the graph does not hold

    @property
    def title(self) -> str:
        return self.document.title or clean(self.path.stem).strip() or "Untitled"


@dataclass
class _Difference:
    """A reading's passages against the stored ones. One that is the same keeps its IRI."""

    new: list[tuple[NamedNode, Passage]] = field(default_factory=list)
    lines: dict[NamedNode, tuple[int | None, int | None]] = field(default_factory=dict)
    gone: list[NamedNode] = field(default_factory=list)


class Recorder:
    """Commits readings in batches of a bounded size.

    A file too large for one batch gets its content hash with its last, so if the work is cut
    short the file still counts as changed, and only its missing passages are added next time.
    """

    def __init__(self, graph: Graph, principal: Principal) -> None:
        self._graph = graph
        self._store = graph.store
        self._change = Change(EG.Scouting, principal)
        self._size = 0

    def add(self, reading: Reading) -> None:
        source = reading.source or self._store.unused_iri("source", reading.path)
        dated = reading.document.time
        # When claims held, and which of two is the later, were read against the old date.
        redated = said_time(self._store.node(source)) != (dated and to_python(to_term(dated)))
        difference = self._compare(source, reading, redated)
        for done, (iri, passage) in enumerate(difference.new):
            if done and done % PASSAGES_AT_ONCE == 0:
                if not self._store.is_active(source):
                    self._describe(source, replace(reading, content_hash=_PARTLY_READ))
                self.commit()
                report("Reading a large file", done, len(difference.new))
            placed = {EG.source: source, EG.line: passage.line}
            self._change.create(iri, EG.Passage, {**content_of(passage, reading.title), **placed})
            self._size += 1
        self._describe(source, reading)
        self._settle(source, reading, difference, redated)
        if self._size >= PASSAGES_AT_ONCE:
            self.commit()

    def add_vault(self, vault: NamedNode, folder: Path, named_by_user: bool) -> None:
        described: Properties = {RDF.type: EG.Vault, EG.path: str(folder)}
        self._change.add(vault, {**described, EG.namedByUser: named_by_user or None})
        self._size += 1

    def retire(self, source: NamedNode) -> None:
        self._change.retire(source)
        self._size += 1

    def commit(self) -> None:
        if self._size:
            self._graph.commit(self._change)
            self._change, self._size = Change(EG.Scouting, self._change.principal), 0

    def _compare(self, source: NamedNode, reading: Reading, afresh: bool) -> _Difference:
        stored: dict[str, list[tuple[NamedNode, int | None]]] = defaultdict(list)
        for row in reversed(self._store.select("passages_of_source", source=source)):
            node = self._store.node(row["passage"])
            stored[_key(node[p] for p in _CONTENT)].append((node.iri, row["line"]))
        difference, seen = _Difference(), Counter[str]()
        for passage in reading.passages:
            key = _key(content_of(passage, reading.title).values())
            seen[key] += 1
            if not afresh and (same := stored.get(key)):
                iri, line = same.pop()
                difference.lines[iri] = line, passage.line
            else:
                iri = self._store.unused_iri("passage", source, key, seen[key])
                difference.new.append((iri, passage))
        difference.gone = [iri for left in stored.values() for iri, _ in left]
        return difference

    def _describe(self, source: NamedNode, reading: Reading) -> None:
        change, document = self._change, reading.document
        earlier = self._store.value(source, EG.snapshot)
        dated: Properties = {
            EG.time: document.time or reading.modified,
            EG.timeOrigin: _ORIGINS[document.time_origin],
        }
        snapshot = change.generate(
            mint("snapshot", source, reading.content_hash, earlier),
            EG.Snapshot,
            {
                EG.snapshotOf: source,
                EG.contentHash: reading.content_hash,
                EG.content: document.content,
                EG.modified: reading.modified,
                PROV.wasRevisionOf: earlier,
                **dated,
            },
        )
        described: Properties = {
            EG.snapshot: snapshot,
            EG.title: reading.title,
            EG.alias: document.aliases,
            EG.author: document.authors,
            EG.language: document.language,
            EG.tag: concepts(self._store, change, EG.Tag, document.tags),
            EG.linkTarget: [link.target for link in document.links if link.target],
            EG.problem: document.problems,
            EG.loss: document.losses,
            EG.length: sum(width(passage.text) for passage in reading.passages),
            **dated,
        }
        if earlier:
            change.replace(source, described)
        else:
            change.create(source, EG.Source, {EG.path: str(reading.path), **described})
        self._size += 1

    def _settle(
        self, source: NamedNode, reading: Reading, difference: _Difference, afresh: bool
    ) -> None:
        """Move and retire the stored passages, and their claims with them."""
        moved_by = {iri: (new or 0) - (old or 0) for iri, (old, new) in difference.lines.items()}
        for iri in filter(moved_by.get, moved_by):
            self._change.replace(iri, {EG.line: difference.lines[iri][1]})
        for iri in difference.gone:
            self._change.retire(iri)
        sentences = (
            (iri, sentence)
            for iri, passage in difference.new
            for sentence in claims_in(blocks_of(passage), title_of(passage, reading.title) or "")
        )
        carry_over(self._store, self._change, source, moved_by, () if afresh else sentences)


def _key(content: Iterable[Value | None]) -> str:
    return digest(
        *(to_term(value) if isinstance(value, datetime) else repr(value) for value in content)
    )
