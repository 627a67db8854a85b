"""Each result as a person reads it."""
