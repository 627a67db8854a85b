"""Contradictions in the graph: proposing, listing, resolving and muting them."""
