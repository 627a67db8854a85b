"""The indexes that derive from the graph, and search over them."""
