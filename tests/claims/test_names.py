import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.claims.names import names_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The Mill Lane station reports to Heron.", ["Mill Lane", "Heron"]),
        ("Quarry Bridge is shaded in winter.", ["Quarry Bridge"]),
        ("PostgreSQL stores times in UTC.", ["PostgreSQL", "UTC"]),
        ("The app runs on iOS, macOS and Node.js.", ["iOS", "macOS", "Node.js"]),
        ("We rewrote Heron's parser in C++.", ["Heron", "C++"]),
        ("We moved from Zürich to Zürich.", ["Zürich"]),
        ("网关使用LoRaWAN发送数据。", ["LoRaWAN"]),
    ],
)
def test_names_are_listed_once_in_order(text, names):
    assert names_in(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "Spiders build webs. Rain falls: Water rises.",
        "On Friday I'm away until March.",
        "The call to getValue reads MAX_SIZE.",
        "The page is https://example.org/Some/Page today.",
        "DO NOT UNPLUG THE GATEWAY",
    ],
)
def test_a_capital_alone_does_not_make_a_name(text):
    assert names_in(text) == []


@settings(derandomize=True, max_examples=100)
@given(st.text())
def test_every_word_of_a_name_comes_from_the_text(text):
    assert all(word in text for name in names_in(text) for word in name.split())
