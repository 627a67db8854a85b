"""Feedback, and PauseRec: what is related to a note, and what to read next."""
