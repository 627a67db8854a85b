"""The first stage, which is also `ingest`: files into sources, snapshots and passages."""
