"""Forecasts that are committed before their outcomes, and how well they were calibrated."""
