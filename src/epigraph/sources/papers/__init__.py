"""Readers for PDF, HTML and .docx files, and the `.bib` entries that describe them."""
