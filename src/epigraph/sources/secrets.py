"""Masks keys, tokens and passwords, so that they are never stored.

The patterns are detect-secrets' and a few for what it lacks. RE2 runs them: it takes linear
time on any input, and passes over text without secrets in one scan.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import re2

MASK = "REDACTED"

# Left out: detectors that go by entropy or a keyword alone, or match capitalised words and IP
# addresses. They would mangle prose.
_TOKEN_DETECTORS = {
    "AzureStorageKeyDetector",
    "GitHubTokenDetector",
    "GitLabTokenDetector",
    "JwtTokenDetector",
    "MailchimpDetector",
    "OpenAIDetector",
    "PypiTokenDetector",
    "SendGridDetector",
    "SlackDetector",
    "SquareOAuthDetector",
    "StripeDetector",
    "TelegramBotTokenDetector",
}
# Their prefixes are so short that they turn up inside any long encoded string.
_WORD_DETECTORS = {"AWSKeyDetector", "DiscordBotTokenDetector", "TwilioKeyDetector"}
_NEWER_TOKENS = (
    r"\bsk-(?:ant|proj|svcacct|or)-[\w-]{32,}",
    r"\bsk-[A-Za-z0-9]{32,}",
    r"\bgithub_pat_\w{40,}",
    r"\b(?:hf|npm|gsk)_[A-Za-z0-9]{34,}",
    r"\bAIza[\w-]{35}",
    r"\bAKC[A-Za-z0-9]{60,}",
)
# Some of the library's patterns stop once they are sure, short of the token's end.
_REST_OF_TOKEN = r"[\w-]*(?:\.[\w-]{16,})*"

_ASSIGNED = r"""\\?["'`*]{0,2}[ \t]*(?::=|=>|=|:|：|\|)[ \t*]*\\?["'`]?"""
_PASSWORD = r"(?i:password|passwd|passphrase|pwd|_pass|passwort|密码|パスワード)"
# These capture a value. It is a secret if it has a letter beside a digit at least so many times;
# `token: sentence-piece-v2` and `password: required` are not.
_NAMED_VALUES = {
    rf"(?i:(?:api|access|account|secret|private|auth|[_-])[ _-]?key|token|secret){_ASSIGNED}"
    r"([\w+/=.~-]{16,})": 2,
    r"(?:Bearer|Authorization: Basic) ([\w+/=.~-]{20,})": 2,
    rf"(?:{_PASSWORD}{_ASSIGNED}|--password )([\w!@#$%^&*+/=?~-]{{8,}})": 1,
    rf"""{_PASSWORD}["']?[ \t]*=[ \t]*["']([^"'\n\x00]{{6,}})["']""": 0,
    rf"(?i:secret[ _-]access[ _-]key){_ASSIGNED}([\w+/]{{40}})": 0,
}

_GAP = r"""(?:\\[nr]|[\s\x00>"',#;])"""  # also what quoting a key in Markdown or code puts there
_KEY_MARKER = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_PRIVATE_KEYS = (
    rf"BEGIN {_KEY_MARKER}(?:{_GAP}+[A-Za-z-]+: [^\n\\]*)*{_GAP}*"
    rf"([\w+/=]{{20,}}(?:{_GAP}+[\w+/=]{{20,}})*"
    rf"(?:(?:{_GAP}+[\w+/=]+){{0,2}}{_GAP}*-{{4,5}} ?END {_KEY_MARKER})?)",
    rf"Private-Lines: \d+((?:{_GAP}+[\w+/=]{{20,}})+)",
)

_SEPARATOR = "\n\x00\n"
_WORD = re.compile(rb"[^\s\x00>]+")
_LETTER_BESIDE_DIGIT = re.compile(rb"[A-Za-z]\d|\d[A-Za-z]")


def mask(text: str) -> str:
    """Replace each secret with `MASK`. Every line keeps its number.

    >>> mask("postgres://ada:" + "hunter2@db/main")
    'postgres://ada:REDACTED@db/main'
    """
    data = text.encode(errors="surrogatepass")
    pieces, done = [], 0
    for start, end in sorted(_secret_spans(data)):
        if end > done:
            if start >= done:
                pieces += [data[done:start], _WORD.sub(MASK.encode(), data[start:end])]
            else:
                pieces.append(_WORD.sub(b"", data[done:end]))
            done = end
    return b"".join([*pieces, data[done:]]).decode(errors="surrogatepass") if pieces else text


def mask_together(texts: Sequence[str]) -> list[str]:
    """Mask consecutive cleaned texts as one, since a private key may run across several."""
    joined = _SEPARATOR.join(texts)
    masked = joined and mask(joined)
    return list(texts) if masked == joined else masked.split(_SEPARATOR)


def _secret_spans(data: bytes) -> Iterator[tuple[int, int]]:
    screen, patterns = _compiled()
    for index in screen.Match(data) or ():
        pattern, needed = patterns[index]
        for found in pattern.finditer(data):
            if not needed or len(_LETTER_BESIDE_DIGIT.findall(found[1])) >= needed:
                yield found.span(1)


@cache
def _compiled() -> tuple[Any, list[tuple[Any, int]]]:
    """A set that says which patterns occur, and the patterns; group 1 of each is the secret."""
    options = re2.Options()
    options.max_mem = 32 * 1024 * 1024
    screen = re2.Set.SearchSet(options)
    patterns = []
    for source in (*_token_patterns(), *_PRIVATE_KEYS, *_NAMED_VALUES):
        screen.Add(source.encode())
        patterns.append((re2.compile(source.encode(), options), _NAMED_VALUES.get(source, 0)))
    screen.Compile()
    return screen, patterns


def _token_patterns() -> Iterator[str]:
    # Imported on first use: it brings in an HTTP client that nothing here calls.
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors: dict[str, Any] = get_mapping_from_secret_type_to_class()
    for detector in detectors.values():
        name = detector.__name__
        if name == "BasicAuthDetector":
            yield from (_for_re2(pattern) for pattern in detector.denylist)
        elif name in _TOKEN_DETECTORS:
            yield from (f"({_for_re2(pattern)}{_REST_OF_TOKEN})" for pattern in detector.denylist)
        elif name in _WORD_DETECTORS:
            for pattern in detector.denylist:
                yield _for_re2(pattern) if pattern.groups else rf"\b({_for_re2(pattern)})\b"
    yield from (f"({pattern}{_REST_OF_TOKEN})" for pattern in _NEWER_TOKENS)


def _for_re2(pattern: re.Pattern[str]) -> str:
    """RE2 has no look-ahead, and counts to 1,000 at most. Without either, a token ends later."""
    source = re.sub(r",\d{4,}\}", ",}", pattern.pattern.replace(r"(?!\w)", ""))
    return f"(?i:{source})" if pattern.flags & re.IGNORECASE else f"(?:{source})"
