"""Threads: topics that grow along the links between claims."""
