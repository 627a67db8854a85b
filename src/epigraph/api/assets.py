"""Finds the six data folders, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent.parent


def asset(*parts: str) -> Path:
    """Return the path of a data file or folder, such as `asset("queries", "totals.rq")`."""
    return _ROOT.joinpath(*parts)
