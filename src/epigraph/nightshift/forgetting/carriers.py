"""What forgetting means for carriers."""

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.results import FileProblem
from epigraph.carriers.folders.syncing import sync, synced_folders
from epigraph.carriers.registry import versions
from epigraph.evaluation.records import project_of
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.memory import Memory


def all_versions(store: Store, carrier: Node) -> list[NamedNode]:
    named = versions(store, carrier[EG.carrierName], project_of(store, carrier))
    return [each.iri for each in named]


def remove_copies(memory: Memory) -> list[FileProblem]:
    """From clients' folders. Returns those that could not be written."""
    problems: list[FileProblem] = []
    for folder in synced_folders(memory):
        try:
            sync(memory, folder)
        except UsageError as error:
            problems.append({"path": str(folder), "reason": str(error)})
    return problems
