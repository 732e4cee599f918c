"""The client's process. /proc makes the answers surer where there is one, and is not needed."""

import os
import sys
from pathlib import Path


def _proc(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def birth(pid: int) -> str:
    """Tells this process from a later one with the same id. `dead` for a zombie, empty if unknown."""
    fields = _proc(pid, "stat").rpartition(")")[2].split()
    return "" if len(fields) < 20 else "dead" if fields[0] == "Z" else fields[19]


def is_running(pid: int, born: str) -> bool | None:
    """None if it cannot be told."""
    if not pid or sys.platform == "win32":
        return None
    try:
        os.getpgid(pid)  # asks without sending a signal
    except ProcessLookupError:
        return False
    except OSError:
        return None
    now = birth(pid)
    return now != "dead" and (now == born or not now or not born)


def option(pid: int, name: str) -> str:
    """The value of one option on the process's command line."""
    words = _proc(pid, "cmdline").replace(f"\0{name}=", f"\0{name}\0").split("\0")
    return words[words.index(name) + 1] if name in words[:-1] else ""
