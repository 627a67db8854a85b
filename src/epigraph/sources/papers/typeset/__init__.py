"""Recovers text from glyphs on pages: lines, reading order, paragraphs and their roles."""
