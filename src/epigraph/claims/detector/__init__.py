"""Decides whether two claims contradict each other. Start at `judge`."""
