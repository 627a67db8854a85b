<?xml version="1.0" encoding="UTF-8"?>
<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <uri name="urn:epigraph:ontology:axioms" uri="axioms.ttl"/>
    <uri name="urn:epigraph:ontology:borrowed" uri="borrowed.ttl"/>
    <uri name="urn:epigraph:ontology:carriers" uri="carriers.ttl"/>
    <uri name="urn:epigraph:ontology:claims" uri="claims.ttl"/>
    <uri name="urn:epigraph:ontology:concepts" uri="concepts.ttl"/>
    <uri name="urn:epigraph:ontology:contradictions" uri="contradictions.ttl"/>
    <uri name="urn:epigraph:ontology:core" uri="core.ttl"/>
    <uri name="urn:epigraph:ontology:epigraph" uri="epigraph.ttl"/>
    <uri name="urn:epigraph:ontology:evaluation" uri="evaluation.ttl"/>
    <uri name="urn:epigraph:ontology:recommendations" uri="recommendations.ttl"/>
    <uri name="urn:epigraph:ontology:reviews" uri="reviews.ttl"/>
    <uri name="urn:epigraph:ontology:searches" uri="searches.ttl"/>
    <uri name="urn:epigraph:ontology:shifts" uri="shifts.ttl"/>
    <uri name="urn:epigraph:ontology:sources" uri="sources.ttl"/>
</catalog>
