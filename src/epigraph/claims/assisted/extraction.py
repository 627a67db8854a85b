"""Has a language model propose a passage's claims, and keeps those that the passage supports."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from epigraph.claims.assisted.quotes import Quote, find_quote
from epigraph.claims.assisted.support import adds_number_or_name, supports
from epigraph.claims.detector import english
from epigraph.claims.extraction import KINDS_WITH_CLAIMS, Sentence
from epigraph.models.language.asking import ask, one_line
from epigraph.models.language.protocol import LanguageModel
from epigraph.models.nli import Nli
from epigraph.sources.document import Block
from epigraph.sources.language import is_english

_LONGEST_STATEMENT = 600  # characters


class _Proposal(BaseModel, frozen=True):
    quote: str
    statement: str


class _Proposals(BaseModel):
    claims: list[_Proposal] = Field(max_length=100)


def claims_by_model(
    blocks: Sequence[Block], title: str, model: LanguageModel, nli: Nli
) -> list[Sentence] | None:
    """Return the claims of one passage in reading order, at most one for each span.

    None means that the reply was unusable: cut off, not in the form asked for, or mostly
    unsupported. Only blocks that can hold claims are sent; without any, no call is made.
    """
    eligible = [block for block in blocks if block.kind in KINDS_WITH_CLAIMS and block.text.strip()]
    if not eligible:
        return []
    material = {
        "title": _title_of(eligible[0], title),
        "passage": [_shown(block) for block in eligible],
    }
    # The text comes back twice, in JSON, at about four characters to a token.
    max_tokens = 200 + sum(len(block.text.encode()) for block in eligible)
    answer = ask(model, "extract_claims", material, _Proposals, max_tokens)
    if answer is None:
        return None

    passage = "\n".join(f"{_setting(block, title)} {block.text}" for block in eligible)
    proposals = list(dict.fromkeys(answer.claims))
    kept: list[tuple[Quote, str]] = []
    for proposal in proposals:
        statement = one_line(proposal.statement)
        if not _is_assertion(statement) or adds_number_or_name(statement, passage):
            continue
        for quote in find_quote(proposal.quote, eligible):
            setting = _setting(quote.block, title)
            if not _asks(quote.sentences) and supports(quote, statement, setting, nli):
                kept.append((quote, statement))
                break
    # What is left of a reply that is mostly wrong would pass for all that the passage says.
    return _in_reading_order(kept) if len(kept) * 2 >= len(proposals) else None


def _title_of(block: Block, title: str) -> str:
    return (block.record.title or "") if block.record else title


def _speaker_of(block: Block) -> str | None:
    return block.record.speaker if block.record else None


def _shown(block: Block) -> dict[str, str]:
    fields = {
        "heading": " > ".join(block.headings),
        "speaker": _speaker_of(block),
        "text": " ".join(block.text.split()),
    }
    return {name: value for name, value in fields.items() if value}


def _setting(block: Block, title: str) -> str:
    topics = ", ".join(dict.fromkeys(filter(None, (_title_of(block, title), *block.headings))))
    speaker = _speaker_of(block)
    return " ".join(filter(None, (topics and f"{topics}:", speaker and f"{speaker} says:")))


def _asks(text: str) -> bool:
    return text.rstrip("\"'”’») ").endswith(("?", "？", "؟"))


def _is_assertion(statement: str) -> bool:
    if not 0 < len(statement) <= _LONGEST_STATEMENT or _asks(statement):
        return False
    if not is_english(statement):
        return True
    words = english.words_of(statement)
    return len(words) >= 2 and not english.is_instruction(words)


def _in_reading_order(kept: Sequence[tuple[Quote, str]]) -> list[Sentence]:
    claims: dict[tuple[tuple[int, int], str], Sentence] = {}
    for quote, statement in kept:
        claims.setdefault((quote.position, quote.text), Sentence(quote.text, statement, quote.line))
    return [claims[span] for span in sorted(claims)]
