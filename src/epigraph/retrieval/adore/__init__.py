"""ADORE: search in rounds, each following what the last one found, until TASR stops it."""
