"""What every language model is given, and what it answers."""

from dataclasses import dataclass
from typing import Protocol

from epigraph.api.errors import ModelUnavailable

LONGEST_REPLY_BYTES = 8_000_000


@dataclass(frozen=True, slots=True)
class Prompt:
    """`system` holds our instructions; whatever came from a user's files belongs in `user`."""

    system: str
    user: str
    max_tokens: int = 1024
    temperature: float = 0.0

    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": self.user}]

    def as_text(self) -> str:
        """For models that know no roles."""
        return "\n\n".join(filter(None, (self.system, self.user)))


@dataclass(frozen=True, slots=True)
class Reply:
    """`cut_off` says that the length limit ended the text, and not the model."""

    text: str
    cut_off: bool = False
    prompt_tokens: int | None = None
    reply_tokens: int | None = None


class PromptRefused(ModelUnavailable):
    """This prompt is too long for the model, or was filtered. Others may still be answered."""


class LanguageModel(Protocol):
    @property
    def name(self) -> str:
        """The edge and the model, for provenance. It never holds a secret."""
        ...

    def __call__(self, prompt: Prompt) -> Reply:
        """Raise `ModelUnavailable` on failure, or `Cancelled`; never return a default."""
        ...


class OpenModel(LanguageModel, Protocol):
    def close(self) -> None:
        """End any child process. A later call starts another."""
        ...
