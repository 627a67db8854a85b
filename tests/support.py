"""Helpers that many tests share."""

import sys
from pathlib import Path

from epigraph.kg.change import Principal

ROOT = Path(__file__).parent.parent
EXAMPLE_VAULT = ROOT / "examples" / "vault"
EPIGRAPH = str(Path(sys.executable).with_name("epigraph"))
PERSON = Principal()


def write(folder, notes):
    for name, text in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def hits(memory, query, mode="fast", top_k=10, project=None, as_of=None):
    return memory.searcher.search(query, mode, top_k, project, as_of).hits


def names(found):
    return [Path(hit["source"]).name for hit in found]
