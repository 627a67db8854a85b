"""Connects Claude Code and Cursor: their settings files, and the hooks that they run."""
