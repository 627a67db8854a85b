"""Where each client keeps its settings, and how it words its hooks."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOOK_SECONDS = 5


@dataclass(frozen=True)
class Client:
    name: str
    servers_file: Path
    hooks_file: Path
    skills_folder: Path
    # The client's name for each of our events: start, prompt and end.
    events: dict[str, str]

    def hook_entry(self, command: str) -> dict[str, Any]:
        hook = {"command": command, "timeout": HOOK_SECONDS}
        return hook if self.name == "cursor" else {"hooks": [{"type": "command", **hook}]}

    def answer(self, event: str, context: str) -> dict[str, Any]:
        if self.name == "cursor":
            go_on = {"continue": True} if event == "prompt" else {}
            return {"additional_context": context, **go_on}
        said = {"hookEventName": self.events[event], "additionalContext": context}
        return {"hookSpecificOutput": said}


def client_named(name: str) -> Client:
    if name == "cursor":
        home = Path.home() / ".cursor"
        events = {"start": "sessionStart", "prompt": "beforeSubmitPrompt", "end": "sessionEnd"}
        return Client(name, home / "mcp.json", home / "hooks.json", home / "skills", events)
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    home = Path(moved) if moved else Path.home() / ".claude"
    servers = (home if moved else Path.home()) / ".claude.json"
    events = {"start": "SessionStart", "prompt": "UserPromptSubmit", "end": "SessionEnd"}
    return Client(name, servers, home / "settings.json", home / "skills", events)
