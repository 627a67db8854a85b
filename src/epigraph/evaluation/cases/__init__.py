"""The eval set, the systems that are scored on it, and the scorers."""
