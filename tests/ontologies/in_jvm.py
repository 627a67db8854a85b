"""Questions that only the tests put to the reasoner's process."""

from epigraph.reasoning.hermit.owlapi import iri_of, load
from epigraph.reasoning.hermit.reasoner import doubted_in_modules, with_probes


def cleared_by_modules(document):
    probed, probes = with_probes(load(document))
    alone = (term for term, probe in probes.items() if not doubted_in_modules(probed, [probe]))
    return list(map(iri_of, alone))
