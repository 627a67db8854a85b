"""From the ways in which people name a note to the item: an id, a path, or `path:line`."""

import os
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.kg.vocabulary import EG
from epigraph.recommendation.catalogue import Catalogue, Item
from epigraph.sources.formats import format_of

_PLACE = re.compile(r"(.+?)(?::([0-9]{1,9}))?", re.DOTALL)
_ID = re.compile(r"<?(urn:epigraph:[a-z-]+:[0-9a-z]+)>?")


@dataclass(frozen=True)
class Reference:
    """`passage` is the one that was named, if the name was so exact."""

    item: Item
    passage: str | None


def is_reference(text: str) -> bool:
    return text.lstrip("<").startswith("urn:") or format_of(_place(text)[0]) is not None


@dataclass(frozen=True)
class Resolver:
    """It looks only in the graph, so it tells nothing of files that were never ingested."""

    catalogue: Catalogue
    scope: str
    folder: Path

    def find(self, text: str) -> Reference | None:
        """A bare name is taken for the id of a JSON Lines record."""
        if match := _ID.fullmatch(text):
            found = self._by_id(NamedNode(match[1]))
        else:
            found = self._by_record(text) or self._by_path(*_place(text))
        return found if found and self.catalogue.shows(found.item, self.scope) else None

    def resolve(self, text: str) -> Reference:
        if found := self.find(text):
            return found
        raise UsageError(
            f"{text!r} names no current note, record or memo here. Give a path or an id from a "
            "search, or ingest the file first."
        )

    def _by_id(self, iri: NamedNode) -> Reference | None:
        node = self.catalogue.store.node(iri)
        if node.is_a(EG.Source):
            return self._in_source(iri, None)
        passage = (node[EG.passage] or iri).value
        item = self.catalogue.heir_of(passage)
        return Reference(item, passage) if item else None

    def _by_record(self, name: str) -> Reference | None:
        passages = self.catalogue.store.subjects(EG.record, name)
        items = {item for each in passages if (item := self.catalogue.item_of(each.value))}
        if len(items) > 1:
            raise UsageError(f"Several files have a record {name!r}. Name it as FILE:LINE.")
        return Reference(items.pop(), None) if items else None

    def _by_path(self, name: str, line: int | None) -> Reference | None:
        """Failing the path from here, the end of one will do, such as `Projects/Gateway.md`."""
        if format_of(name) is None:
            return None
        path = os.path.realpath(self.folder / os.path.expanduser(name))  # noqa: PTH111
        if exact := self.catalogue.store.active_subjects(EG.path, path):
            return self._in_source(exact[0], line)
        paths = [each for each in self._sources if each.endswith(f"/{name}")]
        if len(paths) > 1:
            raise UsageError(
                f"{name} could be {' or '.join(sorted(paths)[:3])}. Give more of its path."
            )
        return self._in_source(self._sources[paths[0]], line) if paths else None

    @cached_property
    def _sources(self) -> dict[str, NamedNode]:
        return {row["path"]: row["source"] for row in self.catalogue.store.select("sources")}

    def _in_source(self, source: NamedNode, line: int | None) -> Reference | None:
        store, items = self.catalogue.store, self.catalogue.items_in(source)
        if not items:
            return None
        if line is None:
            if len(items) > 1:
                path = store.value(source, EG.path)
                raise UsageError(f"{path} holds {len(items):,} records. Name one as FILE:LINE.")
            return Reference(items[0], None)
        places = [(item, passage) for item in items for passage in item.passages]
        after = bisect_right(
            places, line, key=lambda at: store.value(NamedNode(at[1]), EG.line) or 0
        )
        return Reference(*places[max(after - 1, 0)])


def _place(text: str) -> tuple[str, int | None]:
    match = _PLACE.fullmatch(text)
    return (match[1], int(match[2]) if match[2] else None) if match else (text, None)
