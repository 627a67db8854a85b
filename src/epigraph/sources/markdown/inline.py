"""Turns a paragraph's Markdown into clean text, and notes its links and tags."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice

from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token
from markdown_it.utils import EnvType

from epigraph.sources import limits
from epigraph.sources.document import Link, Unreadable
from epigraph.sources.markdown.inline_syntax import MARKUP, inline_tokens
from epigraph.sources.markdown.targets import href_target, wikilink_parts

_HTML_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_UNSEEN_END = re.compile(r"</(script|style|svg)>", re.IGNORECASE)
_SPACING_ELEMENTS = {*block_names, "br", "pre", "img", "video", "audio"}
_INLINE_ELEMENTS = {
    *("a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark"),
    *("q", "s", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var", "wbr"),
}
# A number, or a colour: six or eight hex digits, or fewer that do not spell a word.
_NOT_A_TAG = re.compile(
    r"[\d_/-]+|\d+(?:st|nd|rd|th)|(?=.*\d)(?:[0-9a-f]{3,4}|[0-9a-f]{8})|[0-9a-f]{6}|([a-f])\1\1",
    re.IGNORECASE,
)
_WORD_CHARACTERS = re.compile(r"\w+")
_CONJUNCTIONS = {"and", "or", "und", "et", "y", "和", "与", "或", "と"}
_MAX_LEAD_SHARE = 0.5


@dataclass(slots=True)
class InlineReader:
    """Reads a note's paragraphs in order, since a `%%comment%%` may run across several."""

    env: EnvType
    comment_marks_left: int = 0
    in_comment: bool = False
    links: list[Link] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def expect(self, sources: list[str]) -> None:
        """Look over all that is to come: a `%%` that nothing closes must not hide the rest."""
        limit = limits.MAX_MARKDOWN_MARKS
        if sum(map(len, sources)) > limit:
            marks = chain.from_iterable(map(MARKUP.finditer, sources))
            if next(islice(marks, limit, None), None):
                raise Unreadable(f"it has over {limit:,} Markdown marks; split it, or use .txt")
        for source in sources:
            if "%%" in source:
                tokens = inline_tokens(source, self.env)
                self.comment_marks_left += sum(token.type == "comment_mark" for token in tokens)

    def read(self, source: str, line: int) -> tuple[str, bool]:
        """The text, with as many lines as `source`, and whether it is little but links."""
        if not MARKUP.search(source):
            return "\n" * source.count("\n") if self.in_comment else source, False
        pieces: list[str] = []
        linked: list[int] = []  # positions in `pieces`
        link_starts: list[int] = []
        unseen = False
        closed = {name.lower() for name in _UNSEEN_END.findall(source)}
        for token in inline_tokens(source, self.env):
            if token.type == "html_inline":
                unseen = _is_unseen_after(token.content, unseen, closed)
            if token.type == "comment_mark":
                piece = self._comment_mark()
            elif self.in_comment or unseen:
                piece = _line_breaks(_written(token))
            else:
                piece = self._text_of(token, line)
            if token.type == "link_open":
                link_starts.append(line)
            elif token.type == "link_close":
                piece = "\n" * (link_starts.pop() + token.meta.get("line_breaks", 0) - line)
            if link_starts or token.type in ("wikilink", "embed", "tag"):
                linked.append(len(pieces))
            pieces.append(piece)
            line += piece.count("\n")
        return "".join(pieces), bool(linked) and _is_navigation(pieces, linked)

    def _comment_mark(self) -> str:
        self.comment_marks_left -= 1
        if not self.in_comment and self.comment_marks_left < 1:
            return "%%"
        self.in_comment = not self.in_comment
        return ""

    def _text_of(self, token: Token, line: int) -> str:
        match token.type:
            case "wikilink" | "embed":
                target, shown = wikilink_parts(token.content)
                self._add_link(target, line)
                return shown if target or token.type == "wikilink" else ""
            case "link_open":
                if token.markup != "autolink":
                    self._add_link(href_target(str(token.attrs["href"])), line)
                return ""
            case "image":
                self._add_link(href_target(str(token.attrs["src"]), embedded=True), line)
                return _written(token)
            case "tag":
                return self._tag(token.content)
            case "html_inline":
                return _html_text(token.content)
            case "footnote":
                return ""
            case _:
                return _written(token)

    def _add_link(self, target: str | None, line: int) -> None:
        if target:
            self.links.append(Link(target, line))

    def _tag(self, name: str) -> str:
        if name.startswith("[["):
            name = name[2:-2]
        if not _NOT_A_TAG.fullmatch(name):
            self.tags.append(name.strip("/"))
        return f"#{name}"


def _written(token: Token) -> str:
    if token.type == "hardbreak":
        return "\n"
    if token.type == "image":
        return "\n" * int(token.meta["line_breaks"])
    if token.type == "text_special":  # &#10; is no line of the file
        return token.content.replace("\n", " ")
    return token.content


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")


def _is_unseen_after(html: str, unseen: bool, closed: set[str]) -> bool:
    """Only an element that is closed hides its content: "the <script> tag" is prose."""
    tag = _HTML_TAG.match(html)
    if tag and tag[2].lower() in closed:
        return not tag[1] and not html.endswith("/>")
    return unseen


def _html_text(html: str) -> str:
    """Nothing for real HTML; but `List<String>` and `<your name>` are what the author says."""
    tag = _HTML_TAG.match(html)
    name = tag[2].lower() if tag else ""
    if name in _SPACING_ELEMENTS:
        return _line_breaks(html) or " "
    if not tag or name in _INLINE_ELEMENTS or tag[1] or "=" in html:
        return _line_breaks(html)
    return html


def _is_navigation(pieces: list[str], linked: list[int]) -> bool:
    """A row of links, perhaps after a short lead. "[[Redis]] uses [[RESP]]" is a statement."""
    positions = set(linked)
    between = " ".join(pieces[at] for at in range(linked[0], len(pieces)) if at not in positions)
    if not _CONJUNCTIONS.issuperset(_WORD_CHARACTERS.findall(between)):
        return False
    lead = "".join(pieces[: linked[0]]).strip()
    links = "".join(pieces[at] for at in linked)
    is_sentence = between.rstrip().endswith((".", "。")) and not lead.endswith((":", "："))
    return not lead or (not is_sentence and len(lead) <= _MAX_LEAD_SHARE * len(links))
