"""Reads a Markdown note: its properties, then its body."""

from dataclasses import replace

from epigraph.sources.document import Document
from epigraph.sources.markdown.body import read_body
from epigraph.sources.markdown.front_matter import front_matter_of
from epigraph.sources.markdown.properties import described_by
from epigraph.sources.notes import note_text


def read_markdown(data: bytes) -> Document:
    content = note_text(data)
    lines = content.split("\n")
    front_matter = front_matter_of(lines)
    head = described_by(front_matter)
    # Blank lines stand in for the front matter, so that the body's lines keep their numbers.
    body = read_body("\n" * front_matter.line_count + "\n".join(lines[front_matter.line_count :]))
    return replace(
        head,
        blocks=(*head.blocks, *body.blocks),
        title=head.title or body.title,
        tags=(*head.tags, *body.tags),
        links=(*head.links, *body.links),
        content=content,
    )
