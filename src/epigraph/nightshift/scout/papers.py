"""Gives papers their title, authors and year from the .bib files beside them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from epigraph.kg.terms import digest
from epigraph.nightshift.scout.fingerprints import hash_of
from epigraph.sources.document import Document

if TYPE_CHECKING:
    from epigraph.sources.papers.bibliography import Bibliography


class Bibliographies:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._texts: dict[Path, bytes] = {}
        self.problems: list[tuple[Path, str]] = []
        for path in filter(Path.is_file, dict.fromkeys(paths)):
            try:
                self._texts[path] = path.read_bytes()
            except OSError as error:
                self.problems.append((path, f"it cannot be read just now ({error.strerror})"))
        self._hash = digest(*map(hash_of, self._texts.values()))

    def version(self, path: Path, content_hash: str) -> str:
        """A paper is read again when its bibliography changes."""
        return digest(content_hash, self._hash) if self._apply_to(path) else content_hash

    def describe(self, path: Path, document: Document) -> Document:
        return (
            self._entries.describe(path.as_posix(), document) if self._apply_to(path) else document
        )

    def _apply_to(self, path: Path) -> bool:
        return bool(self._texts) and path.suffix.lower() == ".pdf"

    @cached_property
    def _entries(self) -> "Bibliography":
        from epigraph.sources.papers.bibliography import Bibliography  # Slow to import.

        entries = Bibliography(list(self._texts.values()))
        self.problems += [(next(iter(self._texts)), problem) for problem in entries.problems]
        return entries
