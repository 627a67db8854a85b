"""Which passages make one record, which turns follow each other, and what each is called."""

import threading
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from epigraph.retrieval.names import Names
from epigraph.retrieval.profiles import WORD_BYTES, Profile

# A longer silence ends a sitting of a conversation.
PAUSE_SECONDS = 3600


@dataclass(slots=True, eq=False)
class Item:
    """What a search returns once: a record, or else a passage or a memo."""

    passages: tuple[Profile, ...]
    before: "Item | None" = None
    after: "Item | None" = None
    opening: "Item | None" = None  # the first turn of its sitting

    @property
    def head(self) -> Profile:
        return self.passages[0]


@dataclass(slots=True)
class _File:
    items: dict[int | str, Item] = field(default_factory=dict)
    threaded: bool = True
    timeline: list[Item] | None = None


class Outline:
    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._lock = threading.RLock()
        self._item_of: dict[str, Item] = {}
        self._files: dict[str | None, _File] = {}
        self._called: dict[bytes, dict[Item, None]] = {}
        self.names = Names(self._called)
        self.speakers: set[str] = set()  # all that there have been
        self._words = 0
        self._items = 0
        self.update(profiles, ())

    def __len__(self) -> int:
        return len(self._item_of)

    def __contains__(self, iri: str) -> bool:
        return iri in self._item_of

    @property
    def mean_length(self) -> float:
        """Of an item, in words."""
        return max(1.0, self._words / max(1, self._items))

    def update(self, added: Iterable[Profile], removed: Iterable[str]) -> None:
        """A passage that is added again has moved. All leave before any arrives."""
        added = list(added)
        with self._lock:
            gone = {*removed, *(profile.iri for profile in added)}
            for item in dict.fromkeys(filter(None, map(self._item_of.get, gone))):
                self._remove(item)
                added += (profile for profile in item.passages if profile.iri not in gone)
            for profile in added:
                self._add(profile)

    def items(self, iris: Iterable[str]) -> list[Item]:
        """Those that hold these passages, each once and in order, with their neighbours set."""
        with self._lock:
            found = list(dict.fromkeys(filter(None, map(self._item_of.get, iris))))
            for source in {item.head.source for item in found if item.head.speaker}:
                _thread(self._files[source])
            return found

    def called(self, name: bytes) -> list[Item]:
        with self._lock:
            return list(self._called.get(name, ()))

    def sources(self) -> list[str | None]:
        """None stands for the memos."""
        with self._lock:
            return list(self._files)

    def of_source(self, source: str | None) -> list[Item]:
        with self._lock:
            return list(self._files[source].items.values()) if source in self._files else []

    def between(self, source: str | None, start: float, end: float) -> list[Item]:
        """A source's items that have a time of their own in that span."""
        with self._lock:
            if (file := self._files.get(source)) is None:
                return []
            if file.timeline is None:
                file.timeline = sorted(filter(_time, file.items.values()), key=_time)
            first, last = (bisect_left(file.timeline, at, key=_time) for at in (start, end))
            return file.timeline[first:last]

    def _add(self, profile: Profile) -> None:
        file = self._files.get(profile.source) or self._files.setdefault(profile.source, _File())
        place = profile.line or profile.iri
        if item := file.items.get(place):
            item.passages += (profile,)
        else:
            item = file.items[place] = Item((profile,))
            self._items += 1
            file.threaded, file.timeline = False, None
            if profile.name:
                self._called.setdefault(profile.name, {})[item] = None
                self.names.notice(profile.name)
            if profile.speaker:
                self.speakers.add(profile.speaker)
        self._item_of[profile.iri] = item
        self._words += len(profile.words) // WORD_BYTES

    def _remove(self, item: Item) -> None:
        profile = item.head
        for each in item.passages:
            del self._item_of[each.iri]
            self._words -= len(each.words) // WORD_BYTES
        file = self._files[profile.source]
        del file.items[profile.line or profile.iri]
        file.threaded, file.timeline = False, None
        self._items -= 1
        if not file.items:
            del self._files[profile.source]
        if (namesakes := self._called.get(profile.name)) is not None:
            namesakes.pop(item, None)
            if not namesakes:
                del self._called[profile.name]


def _time(item: Item) -> float:
    return item.head.time or 0


def _thread(file: _File) -> None:
    """Join consecutive records that have a speaker, unless a pause lies between them."""
    if not file.threaded:
        items = [file.items[line] for line in sorted(file.items)]
        for item in items:
            item.before, item.after, item.opening = None, None, item
        for first, second in pairwise(items):
            a, b = first.head, second.head
            if a.speaker and b.speaker and abs((b.time or 0) - (a.time or 0)) <= PAUSE_SECONDS:
                first.after, second.before, second.opening = second, first, first.opening
        file.threaded = True
