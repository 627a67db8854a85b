"""Users' text as Markdown that stays text, and as file names."""

import re
from urllib.parse import quote

FRONT_MATTER = "---\ngenerated_by: epigraph\n---\n"

_ANYWHERE = re.compile(r"[\\`*\[\]<>#|$^~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|([%=:{])(?=\1)")
_AT_START = re.compile(r"^(\d*)((?<!\d)[-+]|(?<=\d)[.)](?= |$))")
# What Obsidian, or a file system that a vault may be synced to, does not allow in a name.
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\\/:*?"<>|#^\[\]]+')
_NAME_BYTES = 150


def plain(text: str) -> str:
    r"""One line in which nothing is markup.

    >>> print(plain("1. see [[x]] & #tag,\n_a_ but snake_case"))
    1\. see \[\[x\]\] & \#tag, \_a\_ but snake_case
    """
    escaped = _ANYWHERE.sub(lambda match: "\\" + match[0], " ".join(text.split()))
    return _AT_START.sub(r"\1\\\2", escaped)


def excerpt(text: str, characters: int) -> str:
    return text if len(text) <= characters else f"{text[:characters].rstrip()}…"


def link(label: str, target: str) -> str:
    return f"[{plain(label)}]({target})"


def address(path: str) -> str:
    return quote(path, safe="/")


def file_name(text: str) -> str:
    """
    >>> file_name("../50% #1: a/b?")
    '50% 1 a b'
    """
    name = " ".join(_NOT_IN_NAMES.sub(" ", text).split())
    return name.encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or "Untitled"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
