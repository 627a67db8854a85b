from sample_graph import add_contradiction, iri
from support import PERSON

from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, PROV, RDF


def add_to(change):
    ran = {PROV.wasAssociatedWith: PERSON.iri, PROV.startedAtTime: now(), PROV.endedAtTime: now()}
    change.add(iri("asserting"), {RDF.type: EG.Asserting, **ran})
    applied = {EG.text: "Nothing.", EG.appliedIn: iri("asserting"), EG.editNumber: 1}
    change.create(iri("edit"), EG.OntologyEdit, applied)
    said = {EG.text: "x is X.", EG.triple: "<urn:x> <urn:p> <urn:y> .\n"}
    fact = change.create(iri("the-fact"), EG.Fact, said)
    against = change.create(iri("the-ontology"), EG.OntologyClaim, {EG.text: "Nothing is X."})
    add_contradiction(change, "proved", fact, against)
    change.add(iri("proved"), {RDF.type: EG.Clash, EG.involves: fact})
