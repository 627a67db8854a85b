"""Writes carriers as folders. Only a folder that is still as we wrote it is ever replaced."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from epigraph.api.errors import UsageError
from epigraph.api.operations.carriers import SkillsExported
from epigraph.carriers.bundles import BundledFile, files_of
from epigraph.carriers.carrier import Carrier
from epigraph.carriers.folders.importing import read_files
from epigraph.carriers.folders.skill_file import SKILL_FILE, TOOL_FILE, is_standard, write_skill
from epigraph.kg.store import Store
from epigraph.kg.terms import digest
from epigraph.sources.document import Unreadable

# In each folder that we wrote: the digest of its files, and whose copy it is.
STAMP = ".epigraph"


def export_skills(
    store: Store, carriers: Sequence[Carrier], root: Path, exact: bool, keeper: Path | None = None
) -> SkillsExported:
    """With `keeper`, a workspace, its earlier copies of other carriers are removed."""
    result = SkillsExported(written=[], removed=[], warnings=[])
    owner = digest(keeper)
    try:
        for carrier in carriers:
            folder, files = root / carrier.name, folder_of(store, carrier, exact)
            if (found := _digest_at(folder)) == _digest(files):
                continue
            if found and _stamp(folder) != [found, owner]:
                reason = "it is your own, or you have edited it, so it was left as it is"
                result["warnings"].append({"path": str(folder), "reason": reason})
                continue
            _write(folder, files, owner)
            result["written"].append(str(folder))
        names = {carrier.name for carrier in carriers}
        for folder in [stamp.parent for stamp in root.glob(f"*/{STAMP}")] if keeper else ():
            if folder.name not in names and _stamp(folder) == [_digest_at(folder), owner]:
                shutil.rmtree(folder)
                result["removed"].append(str(folder))
    except OSError as error:
        raise UsageError(f"Cannot write in {root}: {error.strerror}. Name another.") from None
    return result


def folder_of(store: Store, carrier: Carrier, exact: bool) -> list[BundledFile]:
    files = {file.path: file for file in files_of(store, carrier.iri)} if carrier.iri else {}
    if not (SKILL_FILE in files and (exact or is_standard(files[SKILL_FILE].data, carrier.name))):
        files[SKILL_FILE] = BundledFile(SKILL_FILE, write_skill(carrier))
    if carrier.type == "tool":
        files.setdefault(TOOL_FILE, BundledFile(TOOL_FILE, carrier.content.encode()))
    return sorted(files.values())


def _digest(files: list[BundledFile]) -> str:
    return digest(*files)


def _digest_at(folder: Path) -> str | None:
    if not (folder.exists() or folder.is_symlink()):
        return None
    try:
        return _digest(read_files(folder))
    except Unreadable:
        return "unreadable"


def _stamp(folder: Path) -> object:
    """None if other hidden files, which the digest leaves out, have been put there."""
    try:
        if folder.is_symlink() or {p.name for p in folder.rglob(".*")} - {STAMP, ".DS_Store"}:
            return None
        return json.loads((folder / STAMP).read_bytes())
    except (OSError, ValueError):
        return None


def _write(folder: Path, files: list[BundledFile], owner: str) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    for file in files:
        if not (path := folder / file.path).resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{folder.name} has a file outside its folder. Import it again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        if file.executable:
            path.chmod(0o755)
    (folder / STAMP).write_text(json.dumps([_digest(files), owner]))
