"""Starting, asking and stopping the daemon. A lock says whether one runs; there is no pid file."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from filelock import BaseFileLock, FileLock

from phoenix.errors import UserError
from phoenix.paths import Env, data_home, python_running, relay
from phoenix.store.files import private_folder

FAILED = "daemon.failed"  # left by one that could not listen, so that not every hook tries again
_RETRY = 600  # seconds
_HOW_TO_FIND = "phoenix.log has its pid" if sys.platform == "win32" else "`pgrep -f phoenix-daemon` finds it"


def run_folder(env: Env) -> Path:
    return data_home(env) / "run"


def lock(env: Env) -> BaseFileLock:
    """Return the lock that a daemon holds for as long as it runs."""
    return FileLock(private_folder(run_folder(env)) / "daemon.lock", mode=0o600, poll_interval=0.01)


def launch(env: Env, seconds: float = 2) -> None:
    """Start a daemon unless one runs, and wait only until it has its lock. It gets the user's part of `env` alone."""
    failed = run_folder(env) / FAILED
    has_just_failed = failed.exists() and 0 <= time.time() - failed.stat().st_mtime < _RETRY
    if has_just_failed or is_running(env):
        return
    own = {name: value for name, value in env.items() if name not in relay.OF_HOSTS.split()} | {"MALLOC_ARENA_MAX": "1"}
    command = python_running("phoenix.daemon.boot", "phoenix-daemon")
    if sys.platform == "win32":
        _launch_on_windows(command, own, seconds)
        return
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(
            command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, env=own, start_new_session=True, timeout=seconds
        )


def _launch_on_windows(command: list[str], env: Env, seconds: float) -> None:
    """Wait for the daemon's first line. Its output never ends, since a virtual environment's launcher holds it too."""
    reading, writing = os.pipe()

    def listen() -> None:
        os.read(reading, 1)
        os.close(reading)

    listening = threading.Thread(target=listen, daemon=True)
    listening.start()
    try:
        relay.start_unseen(command, env, writing)
    finally:
        os.close(writing)
    listening.join(seconds)


def ask(env: Env, role: str = "status") -> dict[str, Any] | None:
    """The daemon's facts, or None if none answers."""
    with ExitStack() as stack:
        if sys.platform != "win32":  # the relay changes the working folder
            stack.callback(os.close, here := os.open(".", os.O_RDONLY))
            stack.callback(os.fchdir, here)
        try:
            answer: dict[str, Any] = json.loads(relay.ask(role, env, b"", 2))
        except (TypeError, ValueError):
            return None
    return answer


def is_running(env: Env) -> bool:
    if not run_folder(env).is_dir():
        return False
    try:
        with lock(env).acquire(0):
            return False
    except TimeoutError:
        return True


def start(env: Env) -> dict[str, Any]:
    (run_folder(env) / FAILED).unlink(missing_ok=True)
    deadline = time.monotonic() + 20
    while not (facts := ask(env)):
        if time.monotonic() > deadline or (run_folder(env) / FAILED).exists():
            raise UserError(f"The daemon did not start; see {data_home(env) / 'phoenix.log'}. Hooks work without it.")
        launch(env, 10)
        time.sleep(0.05)
    return facts


def stop(env: Env) -> bool:
    """Returns whether one was running, once it has gone."""
    was_running, asked = is_running(env), False
    deadline = time.monotonic() + 15
    while is_running(env):
        asked = asked or ask(env, "stop") is not None
        if time.monotonic() > deadline:
            raise UserError(f"The daemon does not answer. Hooks work without it; {_HOW_TO_FIND}.")
        time.sleep(0.02)
    return was_running
