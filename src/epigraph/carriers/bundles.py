"""The exact bytes of a carrier's folder, kept in the graph."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from epigraph.kg.change import Change, Properties
from epigraph.kg.store import Store
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG


@dataclass(frozen=True, slots=True, order=True)
class BundledFile:
    path: str
    data: bytes
    executable: bool = False


def add_files(change: Change, carrier: NamedNode, files: Iterable[BundledFile]) -> None:
    for file in files:
        facts: Properties = {
            EG.bundledWith: carrier,
            EG.bundlePath: file.path,
            EG.exactBytes: b64encode(file.data).decode(),
            EG.executable: file.executable,
        }
        change.generate(mint("bundled", carrier.value, file.path), EG.BundledFile, facts)


def files_of(store: Store, carrier: NamedNode) -> list[BundledFile]:
    """None, unless the version was imported from a folder."""
    return sorted(
        BundledFile(node[EG.bundlePath], b64decode(node[EG.exactBytes]), bool(node[EG.executable]))
        for node in map(store.node, store.subjects(EG.bundledWith, carrier))
    )
