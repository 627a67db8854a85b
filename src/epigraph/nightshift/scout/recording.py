"""One reading of one file, as triples."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.claims.concepts import concepts
from epigraph.claims.extraction import claims_in
from epigraph.claims.reconcile import carry_over
from epigraph.kg.change import Change, Properties
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import Term, mint, to_term
from epigraph.kg.vocabulary import EG, PROV
from epigraph.retrieval.stored_passages import content_of, stored_passages
from epigraph.sources.document import Document, TimeOrigin
from epigraph.sources.passages import Passage, blocks_of
from epigraph.sources.text import clean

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


def record(store: Store, change: Change, reading: Reading) -> None:
    document = reading.document
    source = reading.source or store.unused_iri("source", reading.path)
    earlier = store.value(source, EG.snapshot)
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
            **dated,
            PROV.wasRevisionOf: earlier,
        },
    )
    described: Properties = {
        EG.snapshot: snapshot,
        EG.title: reading.title,
        EG.alias: document.aliases,
        EG.author: document.authors,
        EG.language: document.language,
        **dated,
        EG.tag: concepts(store, change, EG.Tag, document.tags),
        EG.linkTarget: [link.target for link in document.links if link.target],
        EG.problem: document.problems,
    }
    if reading.source:
        change.replace(source, described)
    else:
        change.create(source, EG.Source, {EG.path: str(reading.path), **described})
    _record_passages(store, change, source, reading)


def _record_passages(store: Store, change: Change, source: NamedNode, reading: Reading) -> None:
    """Keep the passages that are the same, add the new ones and retire the rest."""
    stored: dict[tuple[Term | None, ...], list[Node]] = defaultdict(list)
    for node in reversed(stored_passages(store, source)):
        stored[tuple(next(iter(node.facts.get(p, ())), None) for p in _CONTENT)].append(node)
    moved_by: dict[NamedNode, int] = {}
    new: list[tuple[NamedNode, Passage, str]] = []
    seen: Counter[str] = Counter()
    for passage in reading.passages:
        content = content_of(passage, reading.title)
        key = tuple(None if value is None else to_term(value) for value in content.values())
        if same := stored.get(key):
            node = same.pop()
            moved_by[node.iri] = (passage.line or 0) - (node[EG.line] or 0)
            if moved_by[node.iri]:
                change.replace(node.iri, {EG.line: passage.line})
        else:
            seen[passage.text] += 1
            iri = store.unused_iri("passage", source, passage.text, seen[passage.text])
            change.create(iri, EG.Passage, {EG.source: source, EG.line: passage.line, **content})
            new.append((iri, passage, str(content[EG.title] or "")))
    for gone in stored.values():
        for node in gone:
            change.retire(node.iri)
    sentences = ((iri, each) for iri, p, title in new for each in claims_in(blocks_of(p), title))
    carry_over(store, change, source, moved_by, sentences)
