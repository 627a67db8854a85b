"""Trains pause tokens in a child process, and serves them without torch."""
