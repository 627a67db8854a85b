"""Reads and writes SKILL.md. What the format has no field for goes under `metadata`."""

import json
import re
from typing import Any, get_args

import yaml

from epigraph.carriers.carrier import Carrier, CarrierType, name_from
from epigraph.sources.document import Unreadable
from epigraph.sources.limits import MAX_FRONT_MATTER_CHARACTERS
from epigraph.sources.text import clean, decode

SKILL_FILE = "SKILL.md"
TOOL_FILE = "tool.py"
LONGEST_DESCRIPTION = 1024
_FIELDS = {"name", "description", "license", "allowed-tools", "metadata", "compatibility"}
_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_NOT_STRICT = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken, yaml.AnchorToken)


def read_skill(data: bytes, folder_name: str, program: bytes | None = None) -> Carrier:
    """`program` is the folder's tool.py, if it has one."""
    fields, _, body = _split(data)
    metadata = fields.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise Unreadable("its `metadata` is not a mapping; give it `key: value` lines")
    if not (description := _text(fields, "description")):
        raise Unreadable("it has no `description`; say what the skill is for")
    kind = _text(metadata, "carrier")
    types: dict[str, CarrierType] = {each: each for each in get_args(CarrierType)}
    if kind and kind not in types:
        raise Unreadable(f"its `carrier` is {kind}; write knowledge, skill or tool")
    if kind == "tool" and not (body := decode(program or b"")).strip():
        raise Unreadable(f"it is a tool, and has no program; put one in {TOOL_FILE}")
    if not all("=" in each for each in _items(metadata, "requires")):
        raise Unreadable("each item of `requires` must be KEY=VALUE")
    return Carrier(
        name=name_from(_text(fields, "name") or folder_name),
        description=description,
        content=body.strip() or description,
        type=types.get(kind, "skill"),
        domain=_text(metadata, "domain") or "general",
        triggers=_items(metadata, "triggers") or _items(fields, "triggers"),
        examples=_items(metadata, "examples", "\n"),
        constraints=_items(metadata, "requires"),
        provider=_text(metadata, "provider") or None,
    )


def is_standard(data: bytes, name: str) -> bool:
    """Whether strict readers take these bytes as they are. People's files are often looser."""
    fields, header, _ = _split(data)
    return (
        data.startswith(b"---")
        and "---" not in header
        and fields.keys() <= _FIELDS
        and fields.get("name") == name
        and len(fields["description"]) <= LONGEST_DESCRIPTION
        and not any(isinstance(token, _NOT_STRICT) for token in yaml.scan(header))
    )


def write_skill(carrier: Carrier) -> bytes:
    metadata = {
        "carrier": carrier.type,
        "domain": carrier.domain,
        "triggers": ", ".join(carrier.triggers),
        "examples": "\n".join(" ".join(each.split()) for each in carrier.examples),
        "requires": ", ".join(carrier.constraints),
        "provider": carrier.provider,
    }
    lines = [
        f"name: {_quoted(carrier.name)}",
        f"description: {_quoted(carrier.description[:LONGEST_DESCRIPTION])}",
        "metadata:",
        *(f"  {key}: {_quoted(value)}" for key, value in metadata.items() if value),
    ]
    body = f"The program is in {TOOL_FILE}." if carrier.type == "tool" else carrier.content
    return "\n".join(["---", *lines, "---", "", body.strip(), ""]).encode()


def _quoted(text: str) -> str:
    """Some readers end the front matter at any `---`, even within quotes."""
    quoted = json.dumps(text, ensure_ascii=False).replace("--", "-\\x2d")
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def _split(data: bytes) -> tuple[dict[str, Any], str, str]:
    if not (parts := _PARTS.match(clean(decode(data)))):
        raise Unreadable("it has no front matter; put `name` and `description` between `---` lines")
    if len(parts[1]) > MAX_FRONT_MATTER_CHARACTERS:
        raise Unreadable("its front matter is too long; move some of it into the body")
    try:
        fields = yaml.load(parts[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        fault = getattr(error, "problem", None) or "it cannot be read"
        raise Unreadable(f"its front matter is not YAML ({fault}); put values in quotes") from None
    if not isinstance(fields, dict):
        raise Unreadable("its front matter is not a mapping; give it `key: value` lines")
    return fields, parts[1], parts[2]


def _text(fields: dict[str, Any], key: str) -> str:
    if not isinstance(value := fields.get(key, ""), str):
        raise Unreadable(f"its `{key}` is not text; put it in quotes")
    return value.strip()


def _items(fields: dict[str, Any], key: str, separator: str = ",") -> tuple[str, ...]:
    value = fields.get(key)
    items = value if isinstance(value, list) else _text(fields, key).split(separator)
    return tuple(filter(None, (_text({key: item}, key) for item in items)))
