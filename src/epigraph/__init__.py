"""Epigraph: a memory for people and their agents that checks what goes into it."""
