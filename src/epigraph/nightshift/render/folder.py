"""A folder that we write notes into. It changes only files that are exactly as we wrote them."""

import json
from collections.abc import Callable, Container
from itertools import count
from pathlib import Path
from typing import TypedDict

from epigraph.api.errors import EpigraphError
from epigraph.api.results import FileProblem
from epigraph.kg.terms import digest
from epigraph.nightshift.scout.fingerprints import hash_of
from epigraph.sources.walk import OUTPUT_MARKER

RENDERED = "rendered"
_MANIFESTS = "manifests"


class Manifest(TypedDict):
    out: str | None
    # What the graph was like at the last complete rendering.
    state: list[str]
    # For each note: its path within the folder, and the hash of what we last wrote there.
    names: dict[str, str]
    hashes: dict[str, str]


class OutputFolder:
    """`out` is a folder of the user's; None is the one inside the workspace."""

    def __init__(self, workspace: Path, out: Path | None) -> None:
        self.is_own = out is None
        self.root = out or workspace / RENDERED
        self.left_alone: list[FileProblem] = []
        self._file = workspace / _MANIFESTS / f"{digest(out)[:16]}.json"
        self._manifest: Manifest = {
            "out": str(out) if out else None,
            "state": [],
            "names": {},
            "hashes": {},
        }
        if self._file.exists():
            self._manifest = json.loads(self._file.read_bytes())
        self._names, self._hashes = self._manifest["names"], self._manifest["hashes"]
        self._taken = {name.casefold() for name in self._names.values()}

    @classmethod
    def all_of(cls, workspace: Path) -> list["OutputFolder"]:
        outs = [
            json.loads(file.read_bytes())["out"] for file in workspace.glob(f"{_MANIFESTS}/*.json")
        ]
        return [cls(workspace, out and Path(out)) for out in outs]

    @property
    def state(self) -> list[str]:
        return self._manifest["state"]

    def keys(self, section: str) -> list[str]:
        return [key for key in self._names if key.startswith(f"{section} ")]

    def is_complete(self, sections: Container[str]) -> bool:
        wanted = (name for key, name in self._names.items() if key.partition(" ")[0] in sections)
        return all((self.root / name).exists() for name in wanted)

    def name(self, key: str, stem: Callable[[], str]) -> str:
        """A note keeps the name that it first got, so that links to it keep working."""
        if key not in self._names:
            base = stem()
            numbered = (f"{base}.md" if n == 1 else f"{base} ({n}).md" for n in count(1))
            self._names[key] = next(filter(self._is_free, numbered))
            self._taken.add(self._names[key].casefold())
        return self._names[key]

    def write(self, key: str, text: str) -> None:
        path, data = self.root / self._names[key], text.encode()
        if self._hashes.get(key) == hash_of(data) and path.exists():
            return
        if self._may_change(key):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            except OSError as error:
                raise EpigraphError(f"Cannot write {path}: {error.strerror}.") from None
            self._hashes[key] = hash_of(data)

    def drop(self, key: str) -> None:
        if key not in self._names:
            return
        path = self.root / self._names[key]
        if self._may_change(key) and path.exists():
            path.unlink()
            for folder in path.parents:
                if folder.parent == self.root or folder == self.root or any(folder.iterdir()):
                    break
                folder.rmdir()
        self._taken.discard(self._names.pop(key).casefold())
        self._hashes.pop(key, None)

    def begin(self, sections: tuple[str, ...]) -> None:
        if self.is_own:
            for section in sections:
                (self.root / section).mkdir(parents=True, exist_ok=True)
            (self.root / OUTPUT_MARKER).touch()

    def save(self, state: list[str]) -> None:
        self._manifest["state"] = state
        self._file.parent.mkdir(exist_ok=True)
        draft = self._file.with_suffix(".part")
        draft.write_text(json.dumps(self._manifest), encoding="utf-8")
        draft.replace(self._file)

    def _is_free(self, name: str) -> bool:
        return name.casefold() not in self._taken and (self.is_own or not self._occupied(name))

    def _occupied(self, name: str) -> bool:
        return (self.root / name).is_symlink() or (self.root / name).exists()

    def _may_change(self, key: str) -> bool:
        path = self.root / self._names[key]
        # In our own folder, a file that the manifest lacks is from a run that was killed.
        if not self._occupied(self._names[key]) or (self.is_own and key not in self._hashes):
            return True
        if path.is_file() and hash_of(path.read_bytes()) == self._hashes.get(key):
            return True
        reason = "you have edited it, so it was left as it is; delete it to get a current one"
        self.left_alone.append({"path": str(path), "reason": reason})
        return False
