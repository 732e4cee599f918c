"""Starts the tests' daemons by forking a process that has loaded their code. Importing is most of a daemon's start.

The tests of the daemon itself, and those with a real client, start theirs as a hook does.
"""

import atexit
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from phoenix.daemon import boot, control


@functools.cache
def _process():
    command = [sys.executable, "-X", "utf8", "-m", "tests.spawner", os.path.dirname(shutil.which("git"))]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, cwd=Path(__file__).parents[1], env={}, text=True)
    atexit.register(process.communicate)
    return process


def start_daemon(env):
    """Return once a daemon answers in that environment."""
    if hasattr(os, "fork"):
        print(json.dumps(env), file=_process().stdin, flush=True)
        deadline = time.monotonic() + 20
        while not control.ask(env) and time.monotonic() < deadline:
            time.sleep(0.005)
    control.start(env)


def _load(path_with_git):
    """Play one session without a daemon, which imports and compiles what any daemon would."""
    from phoenix.daemon import server  # noqa: F401
    from tests.user import User

    import_module("structlog")
    os.environ["PATH"] = path_with_git
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        session = user.session().work()
        session.compaction()
        session.clear().turn("Go on.")
        user.close()
    os.environ.clear()


def _become_daemon(env):
    try:
        os.setsid()
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        os.environ.update(env)
        time.tzset()
        boot.main()
    finally:
        os._exit(0)


if __name__ == "__main__":
    _load(sys.argv[1])
    for line in sys.stdin:
        if not (child := os.fork()):
            _become_daemon(json.loads(line))
        os.waitpid(child, 0)
