"""Starting, asking and stopping the daemon. A lock says whether one runs; there is no pid file."""

import json
import os
import socket
import sys
import time
from pathlib import Path
from typing import Any

from phoenix.errors import UserError
from phoenix.paths import HOOKS, Env, data_home, relay
from phoenix.store.files import open_private, try_lock

LOCK_DESCRIPTOR = 3
FAILED = "daemon.failed"  # left by one that could not listen, so that not every hook tries again
_RETRY = 600  # seconds

_BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); import relay; relay.reach_package(); "
    "from phoenix.daemon.boot import main; main()"
)


def run_folder(env: Env) -> Path:
    return data_home(env) / "run"


def _take_lock(env: Env) -> int | None:
    descriptor = open_private(run_folder(env) / "daemon.lock", os.O_CREAT | os.O_RDWR)
    if try_lock(descriptor):
        return descriptor
    os.close(descriptor)
    return None


def launch(env: Env) -> None:
    """Start a daemon unless one runs, without waiting. `env` is all that it gets."""
    failed = run_folder(env) / FAILED
    if sys.platform == "win32" or not hasattr(socket, "AF_UNIX"):
        return
    if (failed.exists() and 0 <= time.time() - failed.stat().st_mtime < _RETRY) or (lock := _take_lock(env)) is None:
        return
    if child := os.fork():
        os.close(lock)
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if not os.fork():  # the client kills a timed-out hook's descendants, but cannot find an orphan
            os.dup2(lock, LOCK_DESCRIPTOR)
            os.set_inheritable(LOCK_DESCRIPTOR, True)
            nothing = os.open(os.devnull, os.O_RDWR)
            for standard in range(3):
                os.dup2(nothing, standard)
            os.closerange(LOCK_DESCRIPTOR + 1, 4096)
            own = {name: value for name, value in env.items() if not name.startswith(("CLAUDE", "DISABLE_"))}
            command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, str(HOOKS), "phoenix-daemon"]
            os.execve(sys.executable, command, own | {"MALLOC_ARENA_MAX": "2"})
    finally:
        os._exit(0)


def ask(env: Env, role: str = "status") -> dict[str, Any] | None:
    """The daemon's facts, or None if none answers."""
    here = os.open(".", os.O_RDONLY) if sys.platform != "win32" else None
    try:
        answer: dict[str, Any] = json.loads(relay.ask(role, env, b"", 2))
    except (TypeError, ValueError):
        return None
    finally:
        if here is not None:
            os.fchdir(here)
            os.close(here)
    return answer


def is_running(env: Env) -> bool:
    if not run_folder(env).is_dir():
        return False
    if (lock := _take_lock(env)) is not None:
        os.close(lock)
    return lock is None


def start(env: Env) -> dict[str, Any]:
    (run_folder(env) / FAILED).unlink(missing_ok=True)
    deadline = time.monotonic() + 20
    while not (facts := ask(env)):
        if time.monotonic() > deadline or (run_folder(env) / FAILED).exists():
            raise UserError(f"The daemon did not start; see {data_home(env) / 'phoenix.log'}. Hooks work without it.")
        launch(env)
        time.sleep(0.05)
    return facts


def stop(env: Env) -> bool:
    """Returns whether one was running, once it has gone."""
    was_running, asked = is_running(env), False
    deadline = time.monotonic() + 15
    while is_running(env):
        asked = asked or ask(env, "stop") is not None
        if time.monotonic() > deadline:
            raise UserError("The daemon does not answer. Hooks work without it; `pgrep -f phoenix-daemon` finds it.")
        time.sleep(0.02)
    return was_running
