"""Ontology files, and the reasoner's tools on them."""
