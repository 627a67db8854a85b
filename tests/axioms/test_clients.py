"""Other people's libraries against a real service."""

import pytest
import rdflib
import requests
from rdflib.plugins.stores.sparqlstore import SPARQLUpdateStore
from SPARQLWrapper import CSV, JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed, Unauthorized

LAB = rdflib.Namespace("https://example.org/lab#")
DEVICES = f"SELECT ?c {{ ?c rdfs:subClassOf <{LAB.Device}> }} ORDER BY ?c"


def test_sparqlwrapper_rdflib_and_owlready2(workspace, examples, cli):
    assert "Applied" in cli("onto", "import", examples / "lab.ttl")
    endpoint = workspace.endpoint()
    url, token = endpoint["url"], endpoint["token"]
    devices = [LAB.FieldSensor, LAB.Gateway, LAB.Sensor]

    wrapper = SPARQLWrapper(url, returnFormat=JSON)
    wrapper.setQuery(DEVICES)
    with pytest.raises(Unauthorized):
        wrapper.query()
    wrapper.addCustomHttpHeader("Authorization", f"Bearer {token}")
    rows = wrapper.queryAndConvert()["results"]["bindings"]
    assert [rdflib.URIRef(row["c"]["value"]) for row in rows] == devices
    wrapper.setReturnFormat(CSV)
    wrapper.setMethod(POST)
    wrapper.addParameter("default-graph-uri", "urn:epigraph:graph:inferred")
    assert wrapper.queryAndConvert().decode().split() == ["c", str(LAB.FieldSensor)]
    wrapper.setQuery("SELECT nonsense")
    with pytest.raises(QueryBadFormed):
        wrapper.query()

    store = SPARQLUpdateStore(url, url, auth=("anyone", token), context_aware=False)
    graph = rdflib.Graph(store)
    graph.add((LAB.mast, rdflib.RDF.type, LAB.Sensor))
    assert list(graph.subjects(rdflib.RDF.type, LAB.Device)) == [LAB.mast]
    assert len(graph.query("CONSTRUCT WHERE { ?s a lab:Device }").graph) == 1

    def post(update, token):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/sparql-update"}
        return requests.post(url, update, headers=headers).status_code

    assert post("INSERT DATA { lab:mast a lab:Site }", token) == 409
    assert (
        post("INSERT DATA { lab:roof a lab:Site }", workspace.endpoint(agent=True)["token"]) == 202
    )
    assert requests.get(url, {"update": "CLEAR ALL"}, auth=("", token)).status_code == 400
    assert "pending" in cli("onto", "changes")
    assert "does not follow" in cli("why", "lab:roof a lab:Site", code=1)

    lab = workspace.owlready().get_namespace(str(LAB))
    assert issubclass(lab.Sensor, lab.Device) and isinstance(lab.mast, lab.Sensor)
