"""Takes in SKILL.md folders. A person's become active; what an agent brings is a candidate."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from epigraph.api.errors import UsageError
from epigraph.api.operations.carriers import SkillsImported
from epigraph.carriers.bundles import BundledFile, files_of
from epigraph.carriers.carrier import Carrier
from epigraph.carriers.folders.skill_file import SKILL_FILE, TOOL_FILE, read_skill, write_skill
from epigraph.carriers.registry import add_carrier, is_personal, read_carrier, versions
from epigraph.kg.change import Change, Principal
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.graph import Graph
from epigraph.sources.document import Unreadable
from epigraph.sources.secrets import mask
from epigraph.sources.text import clean

LARGEST_FOLDER = 10_000_000
_NOT_PART = ("__pycache__", "node_modules")


def import_skills(
    graph: Graph, principal: Principal, root: Path, project: str | None
) -> SkillsImported:
    root = root.parent if root.name == SKILL_FILE else root
    if not (folders := list(_skill_folders(root, follow=principal.agent is None))):
        raise UsageError(f"{root} holds no folder with a {SKILL_FILE}. Check the path.")
    result = SkillsImported(imported=0, unchanged=0, candidates=[], skipped=[])
    store, change, names = graph.store, Change(EG.CarrierEdit, principal), set[str]()
    with graph.lock:
        for folder in folders:
            try:
                carrier, files = _read(folder, project)
                if carrier.name in names:
                    raise Unreadable(f"another folder is also named {carrier.name}; rename one")
                if principal.agent:
                    _check_reviewable(store, carrier, files)
                    files = []
                else:
                    carrier = replace(carrier, origin="personal")
            except (Unreadable, OSError) as error:
                reason = getattr(error, "strerror", None) or str(error)
                result["skipped"].append({"path": clean(str(folder)), "reason": reason})
                continue
            names.add(carrier.name)
            if _is_held(store, carrier, files):
                result["unchanged"] += 1
                continue
            added = add_carrier(store, change, carrier, active=not principal.agent, files=files)
            result["imported"] += 1
            result["candidates"] += [added.iri.value] if principal.agent and added.iri else []
        if result["imported"]:
            graph.commit(change)
    return result


def read_files(folder: Path) -> list[BundledFile]:
    """Hidden files are not part of a skill, and a link could lead anywhere."""
    files, size = [], 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_PART]
        for path in (Path(parent, name) for name in names if name[0] != "."):
            relative = path.relative_to(folder).as_posix()
            if path.is_symlink() or not path.is_file() or not relative.isprintable():
                raise Unreadable(f"{relative!a} is a link, or no plain file; put a copy there")
            if (size := size + path.stat().st_size) > LARGEST_FOLDER:
                raise Unreadable(f"it holds over {LARGEST_FOLDER:,} bytes; move large files out")
            files.append(BundledFile(relative, path.read_bytes(), os.access(path, os.X_OK)))
    return sorted(files)


def _skill_folders(root: Path, follow: bool, depth: int = 4) -> Iterator[Path]:
    """People link skills into a client's folder. An agent's link may lead out of its bounds."""
    if (root / SKILL_FILE).exists():
        yield root
    elif depth and root.is_dir() and os.access(root, os.R_OK | os.X_OK):
        for each in sorted(root.iterdir()):
            if each.name not in (".git", *_NOT_PART) and (follow or not each.is_symlink()):
                yield from _skill_folders(each, follow, depth - 1)


def _read(folder: Path, project: str | None) -> tuple[Carrier, list[BundledFile]]:
    files = read_files(folder)
    data = {file.path: file.data for file in files}
    for path, held in data.items():
        if mask(text := held.decode(errors="replace")) != text:
            raise Unreadable(f"{path} seems to hold a key or password; take it out")
    carrier = read_skill(data.get(SKILL_FILE, b""), folder.name, data.get(TOOL_FILE))
    return replace(carrier, project=project), files


def _check_reviewable(store: Store, carrier: Carrier, files: list[BundledFile]) -> None:
    """A review reads the content alone, so nothing else may come in with it."""
    read = {SKILL_FILE, TOOL_FILE} if carrier.type == "tool" else {SKILL_FILE}
    if any(file.path not in read for file in files):
        raise Unreadable("it has bundled files, which no review reads; ask the user to import it")
    if is_personal(store, carrier.name, carrier.project):
        raise Unreadable(f"the user has a skill named {carrier.name}; give this another name")


def _is_held(store: Store, carrier: Carrier, files: list[BundledFile]) -> bool:
    def said(each: Carrier) -> tuple[bytes, str]:
        names = ("triggers", "examples", "constraints")
        a, b, c = (tuple(sorted(set(getattr(each, name)))) for name in names)
        return write_skill(replace(each, triggers=a, examples=b, constraints=c)), each.content

    held = versions(store, carrier.name, carrier.project)
    if carrier.origin == "personal":
        return any(node.active and files_of(store, node.iri) == files for node in held)
    current = (node for node in held if node[EG.status] != EG.retired)
    return any(said(read_carrier(store, node.iri)) == said(carrier) for node in current)
