import pytest

from epigraph.sources.links import LinkResolver

NOTES = {
    "Plan.md": [],
    "work/Plan.md": ["Roadmap"],
    "work/db/Index notes.md": ["Plan"],
    "work/db/Setup.md": [],
    "home/Setup.md": [],
    "home/cafe\u0301.md": [],
    "case/a.md": [],
    "case/A.md": [],
    "pages/project___alpha.md": [],
    "papers/paper.pdf": [],
    "posts/_index.md": [],
    "v1.2.md": [],
}


@pytest.mark.parametrize(
    ("target", "source", "expected"),
    [
        ("Plan", "home/x.md", "Plan.md"),
        ("plan.md", "work/x.md", "work/Plan.md"),
        ("/Plan", "work/x.md", "Plan.md"),
        ("../Plan.md", "work/db/x.md", "work/Plan.md"),
        ("./Setup", "work/x.md", None),
        ("../../Plan", "work/x.md", None),
        ("db/setup", "home/x.md", "work/db/Setup.md"),
        ("b/Setup", "home/x.md", None),
        ("Setup", "work/x.md", "work/db/Setup.md"),
        ("Setup", "x.md", "home/Setup.md"),
        ("roadmap", "x.md", "work/Plan.md"),
        ("CAFÉ", "x.md", "home/cafe\u0301.md"),
        ("case/a", "x.md", "case/a.md"),
        ("case/A", "x.md", "case/A.md"),
        ("Project/Alpha", "x.md", "pages/project___alpha.md"),
        ("paper.pdf", "x.md", "papers/paper.pdf"),
        ("/posts/", "x.md", "posts/_index.md"),
        ("v1.2", "x.md", "v1.2.md"),
        ("Missing", "x.md", None),
        ("", "x.md", None),
    ],
)
def test_link_finds_its_note_whatever_the_order_of_the_notes(target, source, expected):
    for notes in (NOTES, dict(reversed(NOTES.items()))):
        assert LinkResolver(notes).resolve(target, source) == expected
