"""Every passage's codes and time in memory, so that a prefix is found without a scan."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import numpy as np
from pyoxigraph import NamedNode

from epigraph.kg.store import Store
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.draft import Draft
from epigraph.retrieval.chrono.codebook import Codebook
from epigraph.retrieval.chrono.notation import Prefix
from epigraph.retrieval.chrono.quantizer import LEVELS
from epigraph.retrieval.hits import time_bucket
from epigraph.retrieval.indexes import Indexes

_NO_CODE = -1


def seconds_of(time: datetime | None) -> float:
    """NaN stands for an unknown time, and sorts last."""
    return time.timestamp() if time else math.nan


def bucket_at(seconds: float, moment: float) -> int:
    return time_bucket(None if math.isnan(seconds) else (moment - seconds) / 86400)


class Directory:
    """It is brought up to date when it is asked, and reads only what is new or redated.

    Rows are only ever added, so it also lists passages that are no longer current.
    """

    def __init__(self, store: Store, indexes: Indexes) -> None:
        self._store = store
        self._indexes = indexes
        self._state: object = None
        self._codebook: NamedNode | None = None
        self._iris: list[str] = []
        self._known: set[str] = set()
        self._codes = np.zeros((0, LEVELS), np.int64)
        self._seconds = np.zeros(0)
        self._newest_first = np.zeros(0, np.intp)
        # The passages that share their source's time, which edits change.
        self._rows_dated_by: dict[NamedNode, list[int]] = defaultdict(list)
        self._redated: set[NamedNode] = set()

    def under(self, prefix: Prefix, codebook: Codebook | None) -> Iterator[str]:
        state = codebook, self._indexes.version, self._indexes.passages.waiting
        if state != self._state or self._redated:
            self._add_rows()
            self._code(codebook)
            self._date()
            self._state = state
        rows, moment = self._newest_first, now().timestamp()

        def bucket_of(row: Any) -> int:
            return bucket_at(self._seconds.item(row), moment)

        if (bucket := prefix.bucket) is not None:
            rows = rows[bisect_left(rows, bucket, key=bucket_of) :]
            rows = rows[: bisect_right(rows, bucket, key=bucket_of)]
        for level, code in enumerate(prefix.codes):
            rows = rows[self._codes[rows, level] == code]
        return (self._iris[row] for row in rows)

    def _add_rows(self) -> None:
        value, seconds = self._store.value, []
        for iri in sorted(self._indexes.passages.iris() - self._known):
            time = value(passage := NamedNode(iri), EG.time)
            if not time and (source := value(passage, EG.source)):
                self._rows_dated_by[source].append(len(self._iris))
                self._redated.add(source)
            self._iris.append(iri)
            self._known.add(iri)
            seconds.append(seconds_of(time))
        self._seconds = np.append(self._seconds, seconds)
        self._codes = np.pad(self._codes, ((0, len(seconds)), (0, 0)), constant_values=_NO_CODE)

    def _code(self, codebook: Codebook | None) -> None:
        if (version := codebook.iri if codebook else None) != self._codebook:
            self._codebook, self._codes[:] = version, _NO_CODE
        vector, uncoded = (
            self._indexes.passages.vector,
            np.flatnonzero(self._codes[:, 0] == _NO_CODE),
        )
        found = {row: v for row in uncoded.tolist() if (v := vector(self._iris[row])) is not None}
        if codebook and found:
            iris = [self._iris[row] for row in found]
            self._codes[list(found)] = codebook.codes(iris, np.array(list(found.values())))

    def _date(self) -> None:
        while self._redated:
            source = self._redated.pop()
            rows = self._rows_dated_by.get(source, [])
            self._seconds[rows] = seconds_of(self._store.value(source, EG.time))
        self._newest_first = np.argsort(-self._seconds, kind="stable")

    def follow(self, draft: Draft) -> None:
        for node, after in draft.after.items():
            if isinstance(node, NamedNode) and EG.snapshot in after:
                self._redated.add(node)
