"""Keeps a reply within what MCP clients accept, and says when something was left out."""

import json
from collections.abc import Iterator
from typing import Any

# Clients refuse a reply of over 25,000 tokens; ids and hashes take about 2.5 bytes a token.
MAX_BYTES = 50_000
_NOTICE = "The reply was shortened to fit. Ask for less, with top_k or LIMIT, to see the rest."


def fitted(reply: dict[str, Any]) -> dict[str, Any]:
    """Halve the largest list or text until the reply fits."""
    while _size(reply) > MAX_BYTES:
        _, holder, key = max(_parts(reply), key=lambda part: part[0])
        holder[key] = holder[key][: len(holder[key]) // 2]
        reply["truncated"] = _NOTICE
    return reply


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _parts(holder: Any) -> Iterator[tuple[int, Any, Any]]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str) or (isinstance(value, list) and len(value) > 1):
            yield _size(value), holder, key
        elif isinstance(value, dict | list):
            yield from _parts(value)
