"""The learning loop on set cases, with and without governance."""
