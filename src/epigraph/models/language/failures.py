"""Wording that the back ends' errors share."""

from epigraph.api.errors import ModelUnavailable

SETTINGS = "under [language_model] in the workspace's settings.toml"


def too_slow(name: str, seconds: float) -> ModelUnavailable:
    return ModelUnavailable(
        f"The language model {name} did not answer within {seconds:g} seconds. "
        f"Raise `seconds` {SETTINGS}, or choose a faster model."
    )


def excerpt(text: str) -> str:
    r"""Make another program's words fit into one of our messages.

    >>> excerpt("No such\n  model.\x07")
    'No such model'
    """
    printable = "".join(char if char.isprintable() else " " for char in text[:2000])
    return " ".join(printable.split())[:300].rstrip(".")
