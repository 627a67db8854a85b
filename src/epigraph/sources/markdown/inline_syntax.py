"""markdown-it, set up for what Obsidian and Logseq write inside a paragraph.

Every line break of the source comes out as a token or in one, so that lines can be counted.
"""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from epigraph.sources.markdown.targets import WIKILINK

MARKUP = re.compile(r"[\\`*_\[\]<&#$]|!\[|\^\[|%%|==")

# Deeper brackets stay as text. Each opening bracket costs a look ahead of this many.
_MAX_BRACKET_DEPTH = 8

_Rule = Callable[[StateInline, bool], bool]

_TAG = r"(?:[\w/-]|[\u0300-\u036f\u0900-\u0dff\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])+"
# By first character: the token's type, and a pattern whose group 1 is its content.
_PATTERNS = {
    "[": (("wikilink", WIKILINK), ("footnote", re.compile(r"\[\^([^\s\[\]]+)\](?!\()"))),
    "!": (("embed", re.compile(f"!{WIKILINK.pattern}")),),
    "#": (("tag", re.compile(rf"(?<!\S)#({WIKILINK.pattern}|{_TAG})")),),
    "%": (("comment_mark", re.compile("(%%)")),),
    # Pandoc's rule, which leaves "$5 and $10" alone.
    "$": (("math", re.compile(r"(\$\$[^$]+\$\$|\$(?!\s)[^$]*[^\s$\\]\$(?!\d))")),),
}
# What holds more Markdown: the pattern, and what replaces its delimiters.
_WRAPPERS = {
    # CommonMark's rule for bold needs spaces that Chinese and Japanese do not write.
    "*": (re.compile(r"\*\*(?!\s)([^*`$]+)(?<![\s\\])\*\*"), "", ""),
    "=": (re.compile(r"==(?![\s=])((?:[^=]|=(?!=))+)(?<!\s)=="), "", ""),
    "^": (re.compile(r"\^\[((?:[^\[\]]|\[\[?[^\[\]]*\]\]?)+)\]"), " (", ")"),
}


def inline_tokens(text: str, env: EnvType) -> list[Token]:
    parser = _parser()
    return parser.inline.parse(text, parser, env, [])


class _Parser(MarkdownIt):
    """Nothing is rendered as HTML, so addresses need neither escaping nor vetting."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser() -> MarkdownIt:
    # Strikethrough stays off: without its marks, "on ~~Monday~~ Friday" would say both.
    parser = _Parser("commonmark", {"maxNesting": _MAX_BRACKET_DEPTH}).disable("newline")
    rules = parser.inline.ruler
    rules.at("backticks", _code)
    rules.at("link", _keeping_lines(rules_inline.link))
    rules.at("image", _keeping_lines(rules_inline.image))
    rules.before("escape", "extensions", _extension)
    parser.inline.terminator_re = re.compile(r"[\\`*_\[\]<&#$!^%=]")
    return parser


def _extension(state: StateInline, silent: bool) -> bool:
    first = state.src[state.pos]
    for name, pattern in _PATTERNS.get(first, ()):
        if found := pattern.match(state.src, state.pos, state.posMax):
            if name == "wikilink" and state.src.startswith("(http", found.end()):
                return False  # [[1]](https://…) is a link whose text has brackets
            if not silent:
                state.push(name, "", 0).content = found[1]
            state.pos = found.end()
            return True
    return first in _WRAPPERS and not silent and _wrapper(state, *_WRAPPERS[first])


def _wrapper(state: StateInline, pattern: re.Pattern[str], before: str, after: str) -> bool:
    found = pattern.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    outer_end = state.posMax
    state.push("text", "", 0).content = before
    state.pos, state.posMax = found.span(1)
    state.md.inline.tokenize(state)
    state.push("text", "", 0).content = after
    state.pos, state.posMax = found.end(), outer_end
    return True


def _code(state: StateInline, silent: bool) -> bool:
    """The library's rule, but a line break in the code stays one."""
    start, count = state.pos, len(state.tokens)
    matched = rules_inline.backtick(state, silent)
    if len(state.tokens) > count and "\n" in state.src[start : state.pos]:
        token = state.tokens[-1]
        token.content = state.src[start + len(token.markup) : state.pos - len(token.markup)]
    return matched


def _keeping_lines(rule: _Rule) -> _Rule:
    """Note how many line breaks a link spans: those in its address are in no token."""

    def counted(state: StateInline, silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        if matched and not silent:
            state.tokens[-1].meta["line_breaks"] = state.src.count("\n", start, state.pos)
        return matched

    return counted
