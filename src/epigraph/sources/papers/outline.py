"""Collects blocks under their headings, and knows when a reference list starts and ends."""

import re

from epigraph.sources.document import Block, Kind
from epigraph.sources.papers.metadata import one_line

REFERENCES_HEADING = re.compile(
    r"""((\d+|[IVX]+|[A-Z])[.)]?\ )?
    ( references(\ (cited|and\ notes))? | reference\ list | (selected\ )?bibliography
    | (works|literature)\ cited | (literatur|quellen)(verzeichnis)? | bibliogra(ph|f)ie
    | références(\ bibliographiques)? | refer[eê]ncias(\ bibliográficas)? | bibliograf[ií]a
    | riferimenti\ bibliografici | (список\ )?литератур[аы] | [参參]\ ?考\ ?文\ ?[献獻]
    | 참고\ ?문헌 | المراجع ) :?""",
    re.IGNORECASE | re.VERBOSE,
)
_APPENDIX_HEADING = re.compile(
    r"(\w{1,3}\.? )?(appendi[xc]|supplementa|anhang|annex|anexo|ap[eéê]ndice|附录|付録)",
    re.IGNORECASE,
)
_ENTRY_KINDS = {Kind.PROSE, Kind.ITEM, Kind.STEP, Kind.QUOTE, Kind.TABLE, Kind.NAVIGATION}


class Outline:
    """A document's blocks so far. A smaller level is a more important heading."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._levels: list[int] = []
        self._path: tuple[str, ...] = ()
        self._references_level: int | None = None

    def end_references(self) -> None:
        """Close the section of a reference list, if one is open."""
        if (level := self._references_level) is not None:
            self._close(level)
            self._references_level = None

    def add(self, kind: Kind, text: str, line: int | None = None, page: int | None = None) -> None:
        if self._references_level is not None and kind in _ENTRY_KINDS:
            kind = Kind.REFERENCE
        self.blocks.append(Block(kind, text, line, page, self._path))

    def add_heading(
        self, level: int, text: str, line: int | None = None, page: int | None = None
    ) -> None:
        """Open a section. The heading's own block belongs to it."""
        title = one_line(text)
        if opens_appendix(title):
            self.end_references()
        if self._references_level is None or level <= self._references_level:
            self._references_level = level if REFERENCES_HEADING.fullmatch(title) else None
        self._close(level)
        self._levels.append(level)
        self._path += (title,)
        self.add(Kind.HEADING, text, line, page)

    def _close(self, level: int) -> None:
        self._levels = [each for each in self._levels if each < level]
        self._path = self._path[: len(self._levels)]


def opens_appendix(title: str) -> bool:
    return bool(_APPENDIX_HEADING.match(title))
