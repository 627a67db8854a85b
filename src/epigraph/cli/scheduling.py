"""The files of a nightly job, for systemd and for launchd."""

import hashlib
import json
import os
import plistlib
import re
import shlex
import sys
from pathlib import Path
from typing import TypedDict

from epigraph.api.errors import UsageError


class Scheduled(TypedDict):
    files: list[str]
    removed: bool
    next_step: str


def schedule_shift(
    workspace: Path, vault: str, at: str, out: str | None, system: str | None, remove: bool
) -> Scheduled:
    folder = Path(vault).expanduser().resolve()
    if not (remove or folder.is_dir()):
        raise UsageError(f"{folder} is not a folder. Check the path.")
    if not (clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", at)):
        raise UsageError(f"{at} is not a time of day. Write it as 03:00 or 23:30.")
    command = [sys.executable, "-P", "-m", "epigraph", "-w", str(workspace), "shift", str(folder)]
    command += ["--out", str(Path(out).expanduser().resolve())] if out else []
    name = "epigraph-shift-" + hashlib.sha256(os.fsencode(f"{workspace}\0{folder}")).hexdigest()[:8]
    launchd = (system or sys.platform) in ("launchd", "darwin")
    job = _launchd_job if launchd else _systemd_job
    files, enable, disable = job(name, command, int(clock[1]), int(clock[2]))
    if remove and not any(map(Path.exists, files)):
        raise UsageError(f"No shift of {folder} is scheduled for this workspace.")
    try:
        for path, content in files.items():
            if remove:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
    next_step = disable if remove else enable
    return {"files": list(map(str, files)), "removed": remove, "next_step": next_step}


def _systemd_job(
    name: str, command: list[str], hour: int, minute: int
) -> tuple[dict[Path, bytes], str, str]:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"
    service = (
        "[Unit]\nDescription=Epigraph's night shift\n\n[Service]\nType=oneshot\n"
        f"ExecStart={' '.join(map(_systemd_word, command))}\n"
        "# Other clients may be using the service that this run started.\nKillMode=process\n"
    )
    timer = (
        "[Unit]\nDescription=Epigraph's night shift\n\n[Timer]\n"
        f"OnCalendar=*-*-* {hour:02}:{minute:02}:00\nPersistent=true\n\n"
        "[Install]\nWantedBy=timers.target\n"
    )
    return (
        {
            folder / f"{name}.service": os.fsencode(service),
            folder / f"{name}.timer": timer.encode(),
        },
        f"systemctl --user daemon-reload && systemctl --user enable --now {name}.timer",
        f"systemctl --user stop {name}.timer && systemctl --user daemon-reload",
    )


def _systemd_word(word: str) -> str:
    r"""
    >>> print(_systemd_word('50% "of" $HOME'))
    "50%% \"of\" $$HOME"
    """
    return json.dumps(word, ensure_ascii=False).replace("%", "%%").replace("$", "$$")


def _launchd_job(
    name: str, command: list[str], hour: int, minute: int
) -> tuple[dict[Path, bytes], str, str]:
    path = Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"
    job = {
        "Label": name,
        "ProgramArguments": command,
        # Unlike StartInterval, this runs on waking if its time passed during sleep.
        "StartCalendarInterval": {"Hour": hour, "Minute": minute},
        "AbandonProcessGroup": True,
    }
    return (
        {path: plistlib.dumps(job)},
        f"launchctl bootstrap gui/{os.getuid()} {shlex.quote(str(path))}",
        f"launchctl bootout gui/{os.getuid()}/{name}",
    )
