"""A language model's two parts in a round: it imagines the answer, and grades what is found."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from epigraph.models.language.asking import ask, one_line
from epigraph.models.language.protocol import LanguageModel

PSEUDO_PASSAGES = 3
_LONGEST = 400  # characters


class _Imagined(BaseModel):
    passages: list[str] = Field(min_length=1)


class Grading(BaseModel):
    grades: list[Annotated[int, Field(ge=0, le=3)]]
    answer: str | None = None


def imagine(model: LanguageModel, query: str, found: Sequence[str]) -> list[str] | None:
    """Passages such as would answer the query; None if the reply was unusable."""
    reply = ask(model, "imagine_passages", {"question": query, "found": found}, _Imagined, 400)
    if reply is None:
        return None
    return [one_line(text)[:_LONGEST] for text in reply.passages[:PSEUDO_PASSAGES]]


def grade(model: LanguageModel, query: str, passages: Sequence[str]) -> Grading | None:
    reply = ask(model, "grade_passages", {"question": query, "passages": passages}, Grading, 200)
    return reply if reply and len(reply.grades) == len(passages) else None
