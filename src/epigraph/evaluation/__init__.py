"""Traces, eval cases, scorers, forecasts and the gates that tell a gain from noise."""
