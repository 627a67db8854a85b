"""Splits a note's properties from its body: YAML, Hugo's TOML, or Logseq's `key:: value`."""

import re
import tomllib
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate, pairwise

import yaml

from epigraph.sources import limits
from epigraph.sources.document import Unreadable
from epigraph.sources.markdown.targets import WIKILINK

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_YAML_KEY = re.compile(r"""[\w"'][^:\n]{0,80}:(?:\s|$)|[\w-]+:(?!//)""")
_YAML_CONTINUATION = re.compile(r"[\s#\]}]|-(?:\s|$)|$")
# tomllib takes quadratic time and memory in the parts of one dotted key.
_DEEP_TOML_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{limits.MAX_NESTING}}}"""
)
_LOGSEQ_PROPERTY = re.compile(r"(?:- |  )?([\w-]+)::(?: (.*))?")


@dataclass(frozen=True, slots=True)
class Property:
    """Values are text as written: the title 1.10 is not the number 1.1."""

    key: str
    values: tuple[str, ...]
    line: int
    written: str
    is_list: bool = False


@dataclass(slots=True)
class FrontMatter:
    properties: list[Property] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    line_count: int = 0  # the body starts below these


def front_matter_of(lines: list[str]) -> FrontMatter:
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    fence = lines[first].rstrip()
    if fence == "---":
        return _yaml(lines, first + 1)
    if fence == "+++":
        return _toml(lines, first + 1)
    return _logseq(lines, first)


def _find(lines: list[str], start: int, *wanted: str) -> int | None:
    return next((at for at in range(start, len(lines)) if lines[at].rstrip() in wanted), None)


def _within_limit(lines: list[str]) -> str:
    text = "\n".join(lines)
    if len(text) > limits.MAX_FRONT_MATTER_CHARACTERS:
        raise Unreadable(
            f"its front matter is longer than {limits.MAX_FRONT_MATTER_CHARACTERS:,} characters; "
            "move some of it into the body"
        )
    return text


def _yaml(lines: list[str], start: int) -> FrontMatter:
    fence = _find(lines, start, "---", "...")
    opening = next((line for line in lines[start:fence] if line.strip() and line[0] != "#"), "")
    if not _YAML_KEY.match(opening.lstrip(" \t{")):
        return FrontMatter()  # a rule above ordinary text
    if fence is not None:
        try:
            return FrontMatter(_yaml_properties(lines, start, fence), [], fence + 1)
        except yaml.YAMLError:
            pass
    found = FrontMatter()
    blank = _find(lines, start + 1, "") or len(lines)
    # With prose after a blank line, the next `---` is a rule in the body.
    if fence is None or not all(map(_may_be_yaml, lines[blank:fence])):
        found.problems.append(f"line {start}: the front matter is not closed; end it with ---")
        body = (at for at in range(start, blank) if not _may_be_yaml(lines[at], comment=False))
        found.line_count = end = next(body, blank)
    else:
        found.line_count, end = fence + 1, fence
    _read_each_property(lines, start, end, found)
    return found


def _may_be_yaml(line: str, comment: bool = True) -> bool:
    if line.startswith("#"):
        return comment
    return bool(_YAML_KEY.match(line) or _YAML_CONTINUATION.match(line))


def _read_each_property(lines: list[str], start: int, end: int, found: FrontMatter) -> None:
    """Read broken YAML one key at a time, so that one mistake costs one property."""
    _within_limit(lines[start:end])
    keys = [at for at in range(start + 1, end) if not _YAML_CONTINUATION.match(lines[at])]
    for first, last in pairwise([start, *keys, end]):
        try:
            found.properties += _yaml_properties(lines, first, last)
        except yaml.YAMLError as error:
            fault = getattr(error, "problem", None) or "not `key: value`"
            found.problems.append(
                f"line {first + 1}: a property is not valid YAML ({fault}); "
                "check its indentation, and put its value in quotes"
            )
            written = "\n".join(lines[first:last])
            found.properties.append(Property("", (written,), first + 1, written))


def _yaml_properties(lines: list[str], start: int, end: int) -> list[Property]:
    text = _within_limit(lines[start:end])
    _check_depth(text)
    # Nodes, not objects: an alias is then a reference that nothing expands, and no tag runs.
    root = yaml.compose(text, _LOADER)
    if root is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        raise yaml.YAMLError
    # YAML has more kinds of line break than a file has, so its own line numbers will not do.
    line_starts = list(accumulate((len(line) + 1 for line in lines[start:end]), initial=0))
    values_of = cache(partial(_values, text=text))  # many aliases may name one long list
    return [
        Property(
            key=str(key.value) if isinstance(key, yaml.ScalarNode) else "",
            values=values_of(node),
            line=start + bisect_right(line_starts, key.start_mark.index),
            written=text[key.start_mark.index : node.end_mark.index],
            is_list=isinstance(node, yaml.SequenceNode),
        )
        for key, node in _distinct(root.value)
    ]


def _values(node: yaml.Node, text: str) -> tuple[str, ...]:
    if whole := _scalar(node, text):
        return (whole,)
    items = node.value if isinstance(node, yaml.SequenceNode) else ()
    return tuple(dict.fromkeys(filter(None, (_scalar(item, text) for item in items))))


def _distinct(entries: list[tuple[yaml.Node, yaml.Node]]) -> list[tuple[yaml.Node, yaml.Node]]:
    """Leave out keys that are aliases: each would repeat all the text since its anchor."""
    kept, reached = [], 0
    for key, node in entries:
        if key.start_mark.index >= reached:
            kept.append((key, node))
            reached = max(key.end_mark.index, node.end_mark.index)
    return kept


def _scalar(node: yaml.Node, text: str) -> str:
    if isinstance(node, yaml.ScalarNode):
        return "" if node.tag.endswith(":null") else str(node.value)
    # To YAML, a wikilink without quotes is a list in a list.
    start = node.start_mark.index
    found = WIKILINK.fullmatch(text, start, min(node.end_mark.index, start + 300))
    return found[0] if found and found[1][0] != "[" else ""


def _check_depth(text: str) -> None:
    """Composing recurses in C, where too deep a nest would end the process."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.MAX_NESTING:
            raise Unreadable(f"its front matter {limits.TOO_DEEP}")


def _toml(lines: list[str], start: int) -> FrontMatter:
    fence = _find(lines, start, "+++")
    if fence is None:
        return FrontMatter([], [f"line {start}: the front matter is not closed; end it with +++"])
    text = _within_limit(lines[start:fence])
    if _DEEP_TOML_KEY.search(text):
        raise Unreadable(f"its front matter {limits.TOO_DEEP}")
    try:
        table = tomllib.loads("\n" * start + text)
    except ValueError as error:
        return FrontMatter([], [f"line {start}: the front matter is not valid TOML; fix: {error}"])
    except RecursionError as error:
        raise Unreadable(f"its front matter {limits.TOO_DEEP}") from error
    where = {
        lines[at].partition("=")[0].strip(" \t\"'"): at for at in reversed(range(start, fence))
    }
    properties = []
    for key, value in table.items():
        items = value if isinstance(value, list) else [value]
        values = tuple(str(item) for item in items if not isinstance(item, dict | list))
        if values and key in where:
            written = f"{key}: {' '.join(', '.join(values).split())}"
            properties.append(Property(key, values, where[key] + 1, written, items is value))
    return FrontMatter(properties, [], fence + 1)


def _logseq(lines: list[str], start: int) -> FrontMatter:
    found = FrontMatter()
    for at in range(start, len(lines)):
        entry = _LOGSEQ_PROPERTY.fullmatch(lines[at])
        if not entry or (at > start and lines[at].startswith("-")):
            break
        if entry[2]:
            written = f"{entry[1]}: {entry[2]}"
            found.properties.append(Property(entry[1], (entry[2],), at + 1, written))
        found.line_count = at + 1
    return found
