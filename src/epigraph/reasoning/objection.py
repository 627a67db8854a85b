"""How any check of the gate says no."""

from collections.abc import Iterable


class Objection(Exception):
    def __init__(self, reasons: Iterable[str]) -> None:
        self.reasons = list(reasons)


def insist(reasons: Iterable[str]) -> None:
    """Object if there are reasons."""
    if reasons := list(reasons):
        raise Objection(reasons)
