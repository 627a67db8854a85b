"""Runs untrusted code: no network, no files but its own, no environment, and hard limits."""
