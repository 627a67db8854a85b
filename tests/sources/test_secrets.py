import json

import pytest

from epigraph.sources.read import read
from epigraph.sources.secrets import mask

RANDOM = "q7Zx4Kp9Lm2Vb8Nc3Rt6Yw1Hs5Df0Gj" * 4
TOKEN = "ghp" + "_" + RANDOM[:36]
KEY_LINES = [RANDOM[:64], RANDOM[5:69], "Zm9v=="]


def private_key(separator, kind="RSA"):
    marker = f"{kind} PRIVATE" + " KEY-----"
    return separator.join([f"-----BEGIN {marker}", *KEY_LINES, f"-----END {marker}"])


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        "AKIA" + RANDOM[:16].upper(),
        "glpat" + "-" + RANDOM[:20],
        "sk" + "_live_" + RANDOM[:99],
        "sk" + "-ant-api03-" + RANDOM[:80],
        "hf" + "_" + RANDOM[:34],
        "xoxb" + "-1234-5678-" + RANDOM[:24],
        ".".join(["eyJ" + RANDOM[:20], "eyJ" + RANDOM[:30], RANDOM[:43]]),
    ],
)
def test_whole_token_is_masked(secret):
    assert mask(f"密钥是{secret}. Use ({secret}) now") == "密钥是REDACTED. Use (REDACTED) now"


@pytest.mark.parametrize(
    "template",
    [
        'API_KEY="{}"',
        "**Password:** {}",
        '{{"client_secret": "{}"}}',
        "Authorization: Bearer {}",
        "pwd: {}",
        "login --password {}",
        "AccountKey={}",
        "密码：{}",
        "| password | {} |",
        "https://ada:{}@example.org/",
    ],
)
def test_named_value_is_masked(template):
    assert mask(template.format(RANDOM[:32])) == template.format("REDACTED")


@pytest.mark.parametrize(
    "text",
    [
        "The password is required. Password: required. The secret: internationalization.",
        "APPROXIMATELY APERIODICITY in ASIA, at 8.8.8.8, with token: sentence-piece-v2-model",
        "Commit 3f2a9c1d4e5b6a7980c1d2e3f4a5b6c7d8e9f0a1 is task-based, like sk-learn.",
        "api_key = os.environ['API_KEY'] or https://example.org:8080/a@b",
        "It starts with -----BEGIN PRIVATE" + " KEY----- and goes on for some lines.",
    ],
)
def test_prose_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\n> ", "\n\n", "\\n", " "])
def test_private_key_is_masked_whole_and_lines_keep_their_numbers(separator):
    text = f"before\n{private_key(separator)}\nafter"
    masked = mask(text)

    assert not any(line in masked for line in KEY_LINES)
    assert masked.count("\n") == text.count("\n")
    assert masked.endswith("\nafter")
    assert mask(masked) == masked


def test_a_quoted_password_and_a_cloud_key_need_no_digits():
    assert mask('password = "open sesame!"') == 'password = "REDACTED REDACTED"'
    assert mask("aws_secret_access_key = " + "aBcDe/FgHi" * 4) == "aws_secret_access_key = REDACTED"


def test_key_that_was_cut_short_is_masked():
    assert RANDOM[:20] not in mask(private_key("\n")[:130])


def test_no_field_of_a_note_holds_a_secret():
    text = (
        f"---\ntitle: {TOKEN}\ntags: [{TOKEN}]\nalias: {TOKEN}\nauthor: {TOKEN}\n"
        f"date: {TOKEN}\n---\n# {TOKEN}\n[[{TOKEN}]] #{TOKEN}\n\n```\n{private_key(chr(10))}\n```"
    )

    assert RANDOM[:12] not in repr(read("a.md", text.encode()))


def test_no_field_of_a_record_holds_a_secret_that_escapes_hid():
    record = dict.fromkeys(["id", "title", "speaker", "time"], TOKEN) | {"text": private_key("\n")}
    data = json.dumps(record).replace("ghp", "\\u0067hp").encode()

    assert RANDOM[:12] not in repr(read("a.jsonl", data))
