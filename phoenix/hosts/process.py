"""A client's process: when it began, and whether it still runs."""

import os
from contextlib import suppress

import psutil


def birth(pid: int) -> str:
    """Return what tells this process from a later one with the same id. Empty if there is none, or only a zombie."""
    try:
        process = psutil.Process(pid)
        if not psutil.WINDOWS and process.status() == psutil.STATUS_ZOMBIE:
            return ""
        if psutil.MACOS:  # where `create_time` moves when the clock is set, and a process's identity does not
            return str(hash(process))
        # Linux counts from its boot, whose time moves when the clock is set.
        since = psutil.boot_time() if psutil.LINUX else 0
        return str(round((process.create_time() - since) * 100))
    except psutil.Error:
        return ""


def is_running(pid: int, born: str) -> bool:
    """Whether the process with this id is the one that was `born` then. Without `born`, the id alone decides."""
    return psutil.pid_exists(pid) and (not born or birth(pid) == born)


def parent() -> int:
    """Return the id of the program that started this one. On Windows a virtual environment's launcher is in between."""
    if not psutil.WINDOWS:
        return os.getppid()
    with suppress(psutil.Error):
        above = psutil.Process(psutil.Process().ppid())
        return above.ppid() if command_line(above.pid)[1:] == command_line(os.getpid())[1:] else above.pid
    return 0


def kill_tree(pid: int) -> None:
    """Kill a process and all that descend from it, where there are no process groups."""
    with suppress(psutil.Error):
        first = psutil.Process(pid)
        for process in [first, *first.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def command_line(pid: int) -> list[str]:
    try:
        return psutil.Process(pid).cmdline() if pid else []
    except (psutil.Error, OSError):  # Windows gives the second for a process that is just ending
        return []


def option(pid: int, name: str) -> str:
    """Return the value of one option on the process's command line."""
    words = [part for word in command_line(pid) for part in word.split("=", 1)]
    return words[words.index(name) + 1] if name in words[:-1] else ""
