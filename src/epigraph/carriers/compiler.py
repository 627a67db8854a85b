"""Turns routed carriers into the text that an agent is given, within a budget of tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from epigraph.carriers.carrier import Carrier
from epigraph.carriers.router import Routed

BUDGET = 2000

_OPENING = "<epigraph>\nWhat your memory holds for this task. Follow it where it applies."
_CLOSING = "</epigraph>"
_OWN_TAG = re.compile(r"<(?=\s*/?\s*epigraph)", re.IGNORECASE)
_PIECE = re.compile(r"[A-Za-z]{1,6}|\s{2,8}|\n|\S")


@dataclass(frozen=True, slots=True)
class Compiled:
    """`text` is empty when nothing was routed or fits. `shortened` names those given in brief."""

    text: str
    tokens: int
    included: tuple[Routed, ...]
    shortened: tuple[str, ...] = ()


def count_tokens(text: str) -> int:
    """An estimate, since the reader's tokenizer is not known.

    >>> count_tokens("Use pnpm, version 10.")
    8
    """
    return len(_PIECE.findall(text))


def compile_context(
    routed: Sequence[Routed], budget: int = BUDGET, printed: Mapping[str, str] | None = None
) -> Compiled:
    """Best first. Half a procedure misleads, so one that is too long is only pointed to.

    `printed` is what each tool printed, by name. A tool's code is never shown.
    """
    blocks, included, shortened = list[str](), list[Routed](), list[str]()
    tokens = count_tokens(f"{_OPENING}\n\n{_CLOSING}")
    for each in routed:
        for brief, body in enumerate(_bodies(each.carrier, printed or {})):
            block = _OWN_TAG.sub("&lt;", f"\n\n## {each.carrier.name}\n{body.strip()}")
            if tokens + (cost := count_tokens(block)) <= budget:
                tokens += cost
                blocks.append(block)
                included.append(each)
                shortened += [each.carrier.name] * brief
                break
    if not blocks:
        return Compiled("", 0, ())
    text = f"{_OPENING}{''.join(blocks)}\n{_CLOSING}"
    return Compiled(text, tokens, tuple(included), tuple(shortened))


def _bodies(carrier: Carrier, printed: Mapping[str, str]) -> list[str]:
    """The whole, then what stands for it."""
    if carrier.type != "tool":
        pointer = (
            f"It is too long to give here. The action `show_skill` gives {carrier.name} whole."
        )
        return [carrier.content, f"{carrier.description}\n{pointer}"]
    if carrier.name in printed:
        whole = f"{carrier.description}\nFor this task, the tool printed:\n{printed[carrier.name]}"
        return [whole, f"{carrier.description}\nThe tool printed too much to give here."]
    return [f"{carrier.description}\nThe action `run_tool` runs {carrier.name} on a task."]
