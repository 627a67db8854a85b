"""The learning loop: from failures to gaps, and from gaps to candidates in review."""
