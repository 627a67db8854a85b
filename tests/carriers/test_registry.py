from dataclasses import replace

import pytest

from epigraph.api.errors import Refused
from epigraph.carriers import registry
from epigraph.carriers.bundles import BundledFile, files_of
from epigraph.carriers.carrier import Carrier
from epigraph.kg.change import Principal
from epigraph.kg.vocabulary import EG

PNPM = Carrier("use-pnpm", "Installing packages.", "Use pnpm.", origin="personal")


def editing(graph):
    return graph.changing(EG.CarrierEdit, Principal())


def add(graph, carrier, **options):
    with editing(graph) as change:
        return registry.add_carrier(graph.store, change, carrier, **options)


def stored(graph, project=None):
    active = registry.active_carriers(graph.store, project)
    return [(c.name, c.version, c.content) for c in active if c.origin != "shipped"]


def test_a_candidate_is_not_active_until_it_displaces_the_version_before(graph):
    first = add(graph, PNPM, active=True)
    second = add(graph, replace(PNPM, content="Use pnpm 10."))
    assert stored(graph) == [("use-pnpm", 1, "Use pnpm.")]

    with editing(graph) as change:
        registry.activate(graph.store, change, second)

    assert stored(graph) == [("use-pnpm", 2, "Use pnpm 10.")]
    assert graph.store.value(first.iri, EG.status) == EG.retired


def test_a_project_sees_its_own_in_place_of_the_global_one_and_no_other_project_does(graph):
    add(graph, PNPM, active=True)
    add(graph, replace(PNPM, content="Use yarn here.", project="web"), active=True)

    assert stored(graph, "web") == [("use-pnpm", 1, "Use yarn here.")]
    assert stored(graph, "api") == stored(graph) == [("use-pnpm", 1, "Use pnpm.")]


def test_a_learned_carrier_takes_another_name_and_cannot_displace_a_persons(graph):
    own = add(graph, PNPM, active=True)
    learned = add(graph, replace(PNPM, origin="learned"))
    assert learned.name == "use-pnpm-learned"

    with pytest.raises(Refused), editing(graph) as change:
        change.add(learned.iri, {EG.displaces: own.iri})


def test_restoring_a_version_gives_back_its_bytes(graph):
    files = [BundledFile("SKILL.md", b"\xef\xbb\xbfone\r\n"), BundledFile("run", b"\0\xff", True)]
    first = add(graph, PNPM, active=True, files=files)
    add(graph, replace(PNPM, content="Other."), active=True)

    with editing(graph) as change:
        restored = registry.restore(graph.store, change, first.iri)

    assert stored(graph) == [("use-pnpm", 3, "Use pnpm.")]
    assert files_of(graph.store, restored.iri) == files


def test_a_version_keeps_its_content(graph):
    first = add(graph, PNPM)

    with pytest.raises(Refused, match="never changes"), editing(graph) as change:
        change.replace(first.iri, {EG.text: "Use npm."})
