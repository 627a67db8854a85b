"""One loop from traces to piles, forecasts, research and a growing eval set."""
