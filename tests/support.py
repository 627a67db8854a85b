"""Helpers that many tests share."""

import sys
from pathlib import Path

from epigraph.claims.conflicts.listing import finding_of, open_contradictions
from epigraph.kg.change import Principal
from epigraph.kg.history import active
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.backlog import Night
from epigraph.nightshift.shift import run_shift
from epigraph.retrieval.entries import scope_of
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.search import Options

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
    """The whole ranking, with ScoreGate held open."""
    ungated = Options(min_results=top_k)
    return memory.searcher.search(query, mode, top_k, project, as_of, ungated).hits


def names(found):
    return [Path(hit["source"]).name for hit in found]


def shift(memory, vault, out=None, **night):
    return run_shift(Night(memory, PERSON, **night), vault, out)


def claims(memory):
    """Each active claim as (file name, line, text)."""
    reader = Reader(memory.store)
    found = (reader.hit(reader.node(claim), 0) for claim in active(memory.store, EG.Claim))
    return sorted((Path(hit["source"] or "").name, hit["line"], hit["text"]) for hit in found)


def findings(memory, project=None):
    reader = Reader(memory.store)
    return [finding_of(reader, each) for each in open_contradictions(reader, scope_of(project))]
