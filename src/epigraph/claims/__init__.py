"""Claims: extraction, links, contradictions and threads."""
