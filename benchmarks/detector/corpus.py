"""The labelled pairs that the detector is fitted on."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS
from epigraph.claims.detector.wording import wording_of
from epigraph.claims.extraction import claims_in
from epigraph.models.embedder import Embedder
from epigraph.sources.passages import blocks_of, passages_of
from epigraph.sources.read import read

WRITTEN = Path(__file__).parent / "pairs"
_ANSWER = re.compile(r"(?P<mark>[x=~]) (?:\[(?P<place>.*?)\] )?(?P<text>.+)")

Place = tuple[str, str]  # a title and a heading


@dataclass(frozen=True)
class Example:
    pair: Pair
    conflicts: bool
    source: str
    group: str  # examples that share a sentence stay in one fold


def written(embedder: Embedder) -> list[Example]:
    """The pairs in `pairs/`, whose README gives the format."""
    rows = []
    for path in sorted(WRITTEN.glob("*.txt")):
        lines = path.read_text(encoding="utf-8").splitlines()
        places = [_place(line[1:]) for line in lines if line.startswith("@")]
        here, claim = places[0], Side("", "")
        for line in lines:
            if line.startswith("@"):
                here = _place(line[1:])
            elif answer := _ANSWER.fullmatch(line):
                text, named = answer["text"], answer["place"]
                there = _place(named) if named else _somewhere(text, here, places)
                rows.append((claim, Side(text, text, *there), answer["mark"] == "x", path.stem))
            else:
                claim = Side(line, line, *here)
    return _examples(rows, embedder)


def labelled(path: Path, embedder: Embedder) -> list[Example]:
    """JSON Lines with `a`, `b` and a `label`, which is `contradiction` for a conflict."""
    rows = [
        (
            Side(row["b"], row["b"]),
            Side(row["a"], row["a"]),
            row["label"] == "contradiction",
            "given",
        )
        for row in map(json.loads, path.read_bytes().splitlines())
    ]
    return _examples(rows, embedder)


def neighbours(folder: Path, embedder: Embedder) -> list[Example]:
    """Neighbouring claims of real notes. So few conflict that all count as compatible."""
    sides = list(_claims_under(folder))
    vectors = embedder.embed([side.statement for side in sides])
    pairs = {}
    for side, vector in zip(sides, vectors, strict=True):
        cosines = vectors @ vector
        near = np.flatnonzero(cosines >= MIN_COSINE)
        for index in near[np.argsort(-cosines[near], kind="stable")[: NEIGHBOURS + 1]]:
            other = sides[index]
            if (side.title, side.heading) != (other.title, other.heading):
                key = frozenset((side.statement, other.statement))
                pairs.setdefault(key, Pair(side, other, float(cosines[index])))
    return [Example(pair, False, "notes", pair.a.title) for pair in pairs.values()]


def _claims_under(folder: Path) -> Iterator[Side]:
    for path in sorted(folder.rglob("*.md")):
        document = read(path.name, path.read_bytes())
        title = document.title or path.stem
        for passage in passages_of(document):
            for claim in claims_in(blocks_of(passage), title):
                yield Side(claim.text, claim.statement, title, " › ".join(passage.headings))


def _place(written: str) -> Place:
    title, _, heading = written.strip().partition(" › ")
    return title, heading


def _somewhere(text: str, here: Place, places: Sequence[Place]) -> Place:
    """A place for a claim that was written without one.

    Were conflicts the only pairs with no place, having one would be learned as a sign of peace.
    """
    draw = random.Random(text)
    title, heading = draw.choice(places)
    wording = wording_of(text)
    own_word = wording.spellings.get(draw.choice(sorted(wording.topics) or [""]), "")
    choices = [("", ""), (here[0], title), (title, own_word), (title, heading)]
    return draw.choices(choices, weights=(30, 10, 25, 35))[0] if here[0] else ("", "")


def _examples(rows: Sequence[tuple[Side, Side, bool, str]], embedder: Embedder) -> list[Example]:
    firsts = embedder.embed([a.statement for a, *_ in rows])
    seconds = embedder.embed([b.statement for _, b, *_ in rows])
    return [
        Example(Pair(a, b, float(u @ v)), conflicts, source, a.statement)
        for (a, b, conflicts, source), u, v in zip(rows, firsts, seconds, strict=True)
    ]
