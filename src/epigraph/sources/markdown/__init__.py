"""Markdown as Obsidian, Logseq and static sites write it."""
