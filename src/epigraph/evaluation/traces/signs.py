"""Tells a user's own words from what a client adds, a correction from a request, and a fix."""

import re
from difflib import SequenceMatcher

import re2

# Clients put these into the user's turn: instructions, recalled context, and their own output.
_INJECTED = re2.compile(
    "(?s)"
    + "|".join(
        f"<{tag}(?: [^>]*)?>.*?</{tag}>"
        for tag in (
            *("system-reminder", "system_reminder", "user-prompt-submit-hook", "epigraph"),
            *("command-name", "command-message", "command-args", "task-notification"),
            *("local-command-stdout", "local-command-stderr", "local-command-caveat"),
            *("bash-input", "bash-stdout", "bash-stderr", "ide_opened_file", "ide_selection"),
        )
    )
)
_QUERY = re2.compile(r"(?s)<user_query>(.*?)</user_query>")

_FILLER = r"(?:(?:hm+|ugh|oh|wait|sorry|but|please|hey|ok|okay)\W+){0,3}"
_BARE_NO = re.compile(rf"{_FILLER}(?:no+|nope|nah|don't|do not)\b(?:[,.!:;]| -| —|$| \w)")
_POLITE_NO = re.compile(
    rf"{_FILLER}(?:no\W+(?:thanks|thank you|problem|worries|need|rush|idea|more|further|one)\b"
    r"|no\W+(?:that's|that is|it's) (?:all|fine|ok|okay|good|it)\b"
    r"|(?:don't|do not) (?:forget|worry|bother|hesitate))"
)
_COMPLAINT = re.compile(
    rf"^{_FILLER}(?:wrong|incorrect|not (?:that|this|quite|like|what)|stop(?:[,.!]|$| \w+ing)"
    r"|(?:undo|revert) (?:that|this|it|your)|actually\W+(?:no|it's|it is|it should|we use|use)\b)"
    r"|\b(?:that|this|it)(?:'s| is| was) (?:still )?"
    r"(?:wrong|incorrect|the wrong|not (?:right|correct|true|what|how))"
    r"|\b(?:that|this|it) (?:still )?(?:didn't|did not|doesn't|does not) work"
    r"|\b(?:that|this) isn't (?:right|correct|what|how)"
    r"|\bstill (?:fails|failing|broken|wrong|doesn't work|not working)"
    r"|\bi (?:already |just )?(?:said|told you|meant|asked (?:you|for)|didn't ask)"
    r"|\byou(?:'re| are) wrong|\bwhy did you\b"
    r"|\byou (?:broke|forgot|missed|ignored|didn't|did not|shouldn't have|should have)"
    r"|^(?:we )?use \S+(?: here)?,? not\b"
)
_GO_ON = re.compile(r"\W*(?:(?:please|ok|okay|sorry)\W+)*(?:continue|go on|go ahead|resume|yes)\b")
# For these, an exit code of 1 is an answer.
_PROBES = {"[", "cat", "cmp", "diff", "find", "grep", "ls", "pgrep", "rg", "test", "which"}
_READ = 300


def own_words(text: str) -> str:
    """
    >>> own_words("<system-reminder>Be brief.</system-reminder> Fix the build.")
    'Fix the build.'
    """
    if "<" in text:
        text = "\n".join(_QUERY.findall(text)) or _INJECTED.sub("", text)
    return text.strip()


def is_correction(words: str, answer: str, stopped: bool) -> bool:
    """By English wording. A plain "no" that answers the agent's question is not one.

    >>> [is_correction("No, use pnpm.", said, False) for said in ("Ran npm.", "Shall I use npm?")]
    [True, False]
    """
    opening = words[:_READ].casefold().replace("’", "'")
    if stopped:
        return not is_go_on(words)
    refuses = _BARE_NO.match(opening) and not _POLITE_NO.match(opening)
    return bool(_COMPLAINT.search(opening) or (refuses and not answer.rstrip().endswith("?")))


def is_go_on(words: str) -> bool:
    """
    >>> is_go_on("OK, continue."), is_go_on("Continue the export from row 500 and mail it to me")
    (True, False)
    """
    return len(words) < 40 and bool(_GO_ON.match(words.casefold()))


def is_fix(failed: str, worked: str) -> bool:
    """Whether the second command is another try at the first.

    >>> is_fix("pytest", "uv run pytest"), is_fix("npm test", "git status")
    (True, False)
    """
    old, new = (each.rpartition("&&")[2].strip()[:_READ] for each in (failed, worked))
    if not (old and new) or {old.split()[0], new.split()[0]} & _PROBES:
        return False
    return set(old.split()) <= set(new.split()) or SequenceMatcher(None, old, new).ratio() >= 0.65
