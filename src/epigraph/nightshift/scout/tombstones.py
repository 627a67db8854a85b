"""How a forgotten file is known again, without keeping its name or its text."""

from pathlib import Path

from epigraph.kg.store import Store
from epigraph.kg.terms import digest


class Tombstones:
    def __init__(self, store: Store) -> None:
        self._vaults = {Path(row["path"]): row["vault"] for row in store.select("vaults")}
        self._stored = {row["hash"] for row in store.select("tombstones")}

    def for_file(self, path: Path, content_hash: str) -> list[str]:
        """Its path, its place in each vault (which may move), and its content (if renamed)."""
        vaults = (folder for folder in path.parents if folder in self._vaults)
        places = (digest(self._vaults[folder], path.relative_to(folder)) for folder in vaults)
        return [digest(path), digest(content_hash), *places]

    def cover(self, path: Path, content_hash: str) -> bool:
        return bool(self._stored) and not self._stored.isdisjoint(self.for_file(path, content_hash))
