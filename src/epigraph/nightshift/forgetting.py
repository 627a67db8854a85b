"""Erases a source or a memo and all that came from it, from every file of the workspace."""

from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.results import FileProblem, ForgetResult
from epigraph.claims.threads.growing import Threader
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import digest
from epigraph.kg.vocabulary import EG, PROV, RDFS, SKOS
from epigraph.nightshift.render.folder import OutputFolder
from epigraph.nightshift.render.stage import render_again
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.search_log import erase_search

# Present from the commit until the files are clean, so that a kill between the two is made good.
_UNFINISHED = "erasing"
_COMES_FROM = {EG.snapshotOf, EG.source, EG.passage, EG.end, EG["from"], EG.to, EG.side}


def records_at(store: Store, target: NamedNode | Path) -> list[NamedNode]:
    """The memo, or every source there has been at the path or under it."""
    if isinstance(target, NamedNode):
        node = Reader(store).in_context(store.node(target))
        if node.is_a(EG.Memo):
            return _with_its_corrections(store, target)
        if not node.is_a(EG.Source):
            hint = (
                f"It lies in {node[EG.path]}; forget that." if node[EG.source] else "Check the id."
            )
            raise UsageError(f"{target.value} is not a source or a memo. {hint}")
        target = Path(node[EG.path])
    rows = store.select("paths")
    if not (records := [r["record"] for r in rows if Path(r["path"]).is_relative_to(target)]):
        raise UsageError(f"No source lies at {target}. `epigraph query sources` lists them.")
    return records


def _with_its_corrections(store: Store, memo: NamedNode) -> list[NamedNode]:
    versions = [memo]
    for version in versions:
        linked = [
            store.value(version, PROV.wasRevisionOf),
            *store.subjects(PROV.wasRevisionOf, version),
        ]
        versions += [each for each in linked if each and each not in versions]
    return versions


def forget(memory: Memory, principal: Principal, records: list[NamedNode]) -> ForgetResult:
    """Nothing else may use the memory meanwhile: the store's files are replaced."""
    memory.search_log.flush()
    store, change = memory.store, Change(EG.Erasure, principal)
    doomed = _with_all_that_came_from(Reader(store), records)
    change.erased.update(doomed)
    _erase_searches(store, change, doomed)
    _erase_unused_concepts(store, change, doomed)
    _rename_threads(memory, change, doomed)
    paths = [node[EG.path] for node in doomed.values() if node.is_a(EG.Source)]
    peers = {end for node in doomed.values() if node.active for end in node.all(EG.end)}
    change.note({EG.forgottenPath: map(digest, paths), EG.unlinked: peers - doomed.keys()})
    for activity, predicate, said in store.facts(EG.unchecked):
        if any(path in said.value for path in paths):
            change.remove(activity, {predicate: said})
    _erase_decisions(store, change, doomed)
    for iri in change.erased:
        for subject, predicate, _ in store.facts(value=iri):
            if subject not in change.erased:
                change.remove(subject, {predicate: iri})
    (memory.folder / _UNFINISHED).touch()
    memory.graph.commit(change, "erasure")
    return {"erased": len(change.erased), "skipped": finish_erasing(memory) + _recordings(memory)}


def _recordings(memory: Memory) -> list[FileProblem]:
    model = memory.settings.language_model
    reason = "it is your recording of language-model calls, and may quote the text; delete it"
    return [{"path": model.record, "reason": reason}] if model and model.record else []


def finish_erasing(memory: Memory) -> list[FileProblem]:
    """Returns the rendered notes that may still quote something, because the user edited them."""
    if not (memory.folder / _UNFINISHED).exists():
        return []
    memory.store.rewrite()
    memory.indexes.purge()
    left_alone = []
    for folder in OutputFolder.all_of(memory.folder):
        if folder.root.is_dir():
            render_again(memory.store, folder, active(memory.store, EG.Thread))
            left_alone += folder.left_alone
    (memory.folder / _UNFINISHED).unlink()
    return left_alone


def _with_all_that_came_from(reader: Reader, records: list[NamedNode]) -> dict[NamedNode, Node]:
    doomed, waiting = {}, list(records)
    while waiting:
        if (iri := waiting.pop()) not in doomed:
            doomed[iri] = reader.node(iri)
            for subject, predicate, _ in reader.store.facts(value=iri):
                if predicate in _COMES_FROM and isinstance(subject, NamedNode):
                    waiting.append(subject)
    return doomed


def _erase_searches(store: Store, change: Change, doomed: dict[NamedNode, Node]) -> None:
    """Those that found it, and those whose query quotes it."""
    texts = {" ".join(n[EG.text].casefold().split()) for n in doomed.values() if n[EG.text]}
    for iri in doomed:
        for hit in store.subjects(EG.found, iri):
            erase_search(store, change, store.value(hit, PROV.wasGeneratedBy))
    for row in store.select("searches"):
        query = " ".join(row["query"].casefold().split())
        if any(query in text or text in query for text in texts):
            erase_search(store, change, row["search"])


def _erase_decisions(store: Store, change: Change, doomed: dict[NamedNode, Node]) -> None:
    """The reasons that people and models gave on its contradictions may quote it."""
    for node in doomed.values():
        if node.is_a(EG.Contradiction):
            covering = map(store.node, store.subjects(EG.pair, node[EG.pair]))
            change.erased.update(each.iri for each in covering if each.is_a(EG.Resolution))
            for critique in node.all(EG.reviewedIn):
                change.replace(critique, {EG.reason: None})


def _erase_unused_concepts(store: Store, change: Change, doomed: dict[NamedNode, Node]) -> None:
    """Edits leave concepts behind that nothing names any more; those go too."""
    for concept, _, _ in store.facts(SKOS.prefLabel):
        if all(user in doomed for user, _, _ in store.facts(value=concept)):
            change.erase(concept)


def _rename_threads(memory: Memory, change: Change, doomed: dict[NamedNode, Node]) -> None:
    """A thread's name is made of its claims' words."""
    threader = Threader(memory, Reader(memory.store))
    for thread in {node[EG.thread] for node in doomed.values()} - {None}:
        left = set(memory.store.subjects(EG.thread, thread)) - doomed.keys()
        change.replace(thread, {RDFS.label: threader.name(left)})
