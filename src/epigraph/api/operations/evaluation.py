"""Traces, evals, forecasts and the distiller."""


class EvaluationOperations:
    pass
