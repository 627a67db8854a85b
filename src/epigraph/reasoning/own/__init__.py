"""The gate for the user's own ontology and shapes."""
