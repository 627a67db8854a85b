"""Brings an output folder up to date, writing only the notes that tonight's work touched."""

from collections.abc import Callable, Iterable
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.progress import report
from epigraph.kg.history import active
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV
from epigraph.nightshift.render.briefing import Briefing
from epigraph.nightshift.render.folder import OutputFolder
from epigraph.nightshift.render.notes import atoms_note, friction_note, snapshot_note, thread_note
from epigraph.nightshift.render.places import (
    ATOMS,
    BRIEFINGS,
    FRICTIONS,
    MEMOS,
    SECTIONS,
    SOURCES,
    THREADS,
    Places,
    key_of,
)
from epigraph.retrieval.hits import Reader

_TEXTS: dict[str, Callable[[Places, NamedNode], str]] = {
    SOURCES: snapshot_note,
    ATOMS: atoms_note,
    FRICTIONS: friction_note,
    THREADS: thread_note,
}


def render(store: Store, folder: OutputFolder, shift: NamedNode) -> tuple[Path, str]:
    """Returns the briefing's path and text."""
    places = Places(Reader(store), folder)
    vaults = sorted(map(str, places.vaults))
    before = [row["shift"].value for row in store.select("shifts")[1:2]]
    # A resolution or a mute can change the note of any claim that was ever contested.
    informing = places.reader.node(shift).all(PROV.wasInformedBy)
    decided = any(places.reader.node(each).is_a(EG.Resolving) for each in informing)
    in_step = before and folder.state == before + vaults and folder.is_complete(_TEXTS)
    state: list[str] = []
    try:
        _update(places, _touched(places.reader, shift, decided) if in_step else None)
        written = _write_briefing(places, shift)
        state = [shift.value, *vaults]
    finally:
        folder.save(state)
    return written


def render_again(store: Store, folder: OutputFolder, renamed: Iterable[NamedNode]) -> None:
    """Rewrite every note, past briefings too, so that nothing erased is still quoted."""
    places = Places(Reader(store), folder)
    for thread in renamed:
        folder.drop(key_of(THREADS, thread))
    try:
        _update(places, None)
        for key in folder.keys(BRIEFINGS):
            if (folder.root / places.name(BRIEFINGS, shift := _iri_in(key))).exists():
                _write_briefing(places, shift)
    finally:
        folder.save([])


def _write_briefing(places: Places, shift: NamedNode) -> tuple[Path, str]:
    path, text = places.folder.root / places.name(BRIEFINGS, shift), Briefing(places, shift).text()
    places.folder.write(key_of(BRIEFINGS, shift), text)
    return path, text


def _update(places: Places, touched: set[NamedNode] | None) -> None:
    """With `touched`, the notes on other sources and threads are known to be current."""
    folder, store = places.folder, places.reader.store
    folder.begin(SECTIONS)
    wanted = {
        FRICTIONS: list(places.frictions),
        THREADS: active(store, EG.Thread),
    }
    if folder.is_own:
        wanted[SOURCES] = active(store, EG.Source)
        wanted[ATOMS] = wanted[SOURCES] + [MEMOS] * bool(active(store, EG.Memo))
    for section, iris in wanted.items():
        for key in set(folder.keys(section)).difference(key_of(section, iri) for iri in iris):
            folder.drop(key)
    due = [
        (section, iri)
        for section, iris in wanted.items()
        for iri in iris
        if touched is None or section == FRICTIONS or iri in touched
    ]
    for done, (section, iri) in enumerate(due):
        report("Writing notes", done, len(due))
        places.name(section, iri)
        folder.write(key_of(section, iri), _TEXTS[section](places, iri))


def _touched(reader: Reader, shift: NamedNode, decided: bool) -> set[NamedNode]:
    """The sources and threads whose notes show something that the shift's activities changed."""
    store, touched = reader.store, set[NamedNode]()
    for activity in reader.node(shift).all(PROV.wasInformedBy):
        for relation in (PROV.wasGeneratedBy, PROV.wasInvalidatedBy):
            for node in map(reader.node, store.subjects(relation, activity)):
                touched.update(node.all(EG.grew), node.all(EG.snapshotOf))
                claims = [node.iri] if node.is_a(EG.Claim) else node.all(EG.end) + node.all(EG.side)
                touched.update(reader.node(claim)[EG.source] or MEMOS for claim in claims)
                touched.update(node.all(EG.thread))
                for source in node.all(EG.snapshotOf):  # Its title may have changed.
                    rows = store.select("claims_of_source", source=source)
                    touched.update(store.value(row["claim"], EG.thread) for row in rows)
    for _, _, side in store.facts(EG.side) if decided else ():
        touched.add(reader.node(side.value)[EG.source] or MEMOS)
    return touched


def _iri_in(key: str) -> NamedNode:
    return NamedNode(key.partition(" ")[2])
