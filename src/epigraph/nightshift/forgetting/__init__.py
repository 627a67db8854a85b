"""Erases a source or a memo and all that came from it, from every file of the workspace."""
