"""markdown-it, set up to find a note's blocks and to drop no text on the way."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.footnote import footnote_plugin

from epigraph.sources import limits
from epigraph.sources.document import Unreadable

_LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])\s")
_CODE_INDENT = 4
_MAX_QUOTE_LOOKS = 8
_MAX_LEVEL = 2 * limits.MAX_NESTING  # a list and its item are a level each


def block_tokens(text: str, env: EnvType) -> list[Token]:
    """Inline content is left unparsed; `env` gains the link definitions that it will need."""
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse(text, parser, env, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    # At maxNesting the parser drops the rest in silence, so our own guard must come first.
    options = {"maxNesting": _MAX_LEVEL + 10, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).disable("code").use(footnote_plugin)
    rules = parser.block.ruler
    rules.before("fence", "guard", _guard)
    rules.before("fence", "indented_code", _indented_code)
    rules.before("fence", "table_rows", _table_rows, {"alt": ["paragraph", "reference"]})
    rules.before("fence", "math", _math, {"alt": ["paragraph", "reference"]})
    rules.push("quote_end", _quote_end, {"alt": ["blockquote"]})
    return parser


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _push(state: StateBlock, name: str, content: str, start: int, end: int) -> bool:
    token = state.push(name, "", 0)
    token.content, token.map = content, [start, end]
    state.line = end
    return True


def _guard(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level > _MAX_LEVEL:
        raise Unreadable(f"line {start + 1} {limits.TOO_DEEP}")
    if len(state.tokens) > limits.MAX_MARKDOWN_ELEMENTS:
        raise Unreadable("it has too many paragraphs and list items; split it into smaller files")
    return False


def _quote_end(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Stop quotes from looking past a line without `>` once several have done so in vain.

    Each quote looks ahead to the next blank line, which takes quadratic time where there is none.
    """
    looks: Counter[int] = state.env.setdefault("quote_looks", Counter())
    looks[start] += 1
    return silent and looks[start] > _MAX_QUOTE_LOOKS


def _indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """As CommonMark has it, except that a bullet stays a bullet: outliners indent freely."""
    indent = state.blkIndent + _CODE_INDENT
    if state.sCount[start] < indent or _LIST_MARKER.match(_line(state, start)):
        return False
    if _line(state, start).startswith(("```", "$$")):
        return False
    last = start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    return _push(state, "code_block", state.getLines(start, last, indent, False), start, last)


def _table_rows(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Whole rows: the library's rule drops the cells that the header has no column for."""
    if not rules_block.table(state, start, end, True):
        return False
    if silent:
        return True
    _push(state, "table_row", _line(state, start), start, start + 1)
    state.line = row = start + 2
    while row < end and state.sCount[row] >= state.blkIndent and "|" in _line(state, row):
        _push(state, "table_row", _line(state, row), row, row + 1)
        row += 1
    return True


def _math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`$$ … $$` on lines of its own. Unlike the plugin's rule, it may interrupt a paragraph."""
    opening = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("$$", opening):
        return False
    closing = state.src.find("$$", opening + 2)
    last = bisect_left(state.eMarks, closing)
    if closing < 0 or last >= end or state.src[closing + 2 : state.eMarks[last]].strip():
        return False
    lines = [_line(state, line) for line in range(start, last + 1)]
    # A blank line more often means that the first `$$` closed something.
    if not all(lines) and (silent or "```" in state.src[opening:closing]):
        return False
    return silent or _push(state, "math", "\n".join(lines).rstrip()[2:-2], start, last + 1)
