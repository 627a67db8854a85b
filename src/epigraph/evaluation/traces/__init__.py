"""Reads what agents did, in each form that it is logged in, and stores it as traces."""
