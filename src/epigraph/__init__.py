"""Epigraph: a memory for people and their agents that checks what goes into it."""

from epigraph.api.errors import EpigraphError, Refused, UsageError
from epigraph.api.workspace import Workspace

__all__ = ["EpigraphError", "Refused", "UsageError", "Workspace"]
