"""The graph: vocabulary, store, named queries and changes."""
