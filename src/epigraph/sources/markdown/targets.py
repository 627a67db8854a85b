"""What a link in a note points at, and what it shows."""

import re
from urllib.parse import unquote

from epigraph.sources.formats import format_of

WIKILINK = re.compile(r"\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+)\]\]")

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?! )|//|www\.")
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|tiff?|heic|mp[34]|m4a|wav|og[gv]|flac|webm|mov|mkv|3gp"
    r"|zip|csv|xlsx?|pptx?|canvas|base)$",
    re.IGNORECASE,
)


def wikilink_parts(inside: str) -> tuple[str | None, str]:
    """The note that `[[inside]]` names, if any, and the text to show.

    >>> wikilink_parts("work/Plan#Risks"), wikilink_parts("Plan#^a1|the plan")
    (('work/Plan', 'Plan > Risks'), ('Plan', 'the plan'))
    """
    address, _, alias = inside.replace("\\|", "|").partition("|")
    path, *parts = (part.strip() for part in address.split("#"))
    name = path.rpartition("/")[2].removesuffix(".md")
    shown = " > ".join(part for part in (name, *parts) if part and not part.startswith("^"))
    is_note = path and "://" not in path and not _ATTACHMENT.search(path)
    return path if is_note else None, alias.strip() or shown


def href_target(href: str, embedded: bool = False) -> str | None:
    """The note that `[text](href)` names, if any.

    >>> href_target("../My%20plan.md#risks"), href_target("https://example.org/plan.md")
    ('../My plan.md', None)
    """
    path = unquote(href.partition("#")[0]).strip()
    if not path or _URL.match(href) or _ATTACHMENT.search(path):
        return None
    return None if embedded and not format_of(path) else path


def without_wikilinks(text: str) -> str:
    return WIKILINK.sub(lambda found: wikilink_parts(found[1])[1], text)
