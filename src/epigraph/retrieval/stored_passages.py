"""A passage as triples, and back."""

from collections.abc import Callable
from functools import cache

from pyoxigraph import NamedNode

from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import Value
from epigraph.kg.vocabulary import EG
from epigraph.sources.document import Record
from epigraph.sources.passages import Passage

_RECORD_FIELDS = (EG.record, EG.title, EG.time, EG.speaker)


def content_of(passage: Passage, title: str | None) -> dict[NamedNode, Value | None]:
    """All that makes a passage what it is. Its line is not among that: it may move."""
    record = passage.record or Record()
    return {
        EG.text: passage.text,
        EG.layout: passage.layout,
        EG.page: passage.page,
        EG.heading: "\n".join(passage.headings) or None,
        EG.title: title_of(passage, title),
        EG.record: record.id,
        EG.speaker: record.speaker,
        EG.time: record.time,
        EG.timeOrigin: EG.fromProperty if record.time else None,
    }


def title_of(passage: Passage, file_title: str | None) -> str | None:
    return passage.record.title if passage.record else file_title


def passage_from(node: Node, in_records: bool) -> Passage:
    headings = tuple(node[EG.heading].split("\n")) if node[EG.heading] else ()
    record = Record(*(node[field] for field in _RECORD_FIELDS)) if in_records else None
    return Passage(node[EG.text], node[EG.layout], node[EG.line], node[EG.page], headings, record)


def stored_passages(store: Store, source: NamedNode) -> list[Node]:
    return [store.node(row["passage"]) for row in store.select("passages_of_source", source=source)]


def holds_records(path: str | None) -> bool:
    """Whether each line of the file is a document of its own."""
    return path is not None and path.lower().endswith(".jsonl")


def in_records_of(store: Store) -> Callable[[NamedNode | None], bool]:
    """`holds_records` by source, for one piece of work."""
    return cache(lambda source: source is not None and holds_records(store.value(source, EG.path)))
