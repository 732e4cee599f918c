"""The script that the client's settings name, and that starts a relay in Phoenix's environment.

The client echoes a hook's command line after /compact, so that must be short. It also reports a missing program at
every step, so the script lives with the client's settings and outlasts the environment.
"""

import json
import shlex
import sys
from pathlib import Path

from phoenix.hosts.claude.config import client_config
from phoenix.paths import HOOKS, Env

MARK = "phoenix-sessions"
IS_USED = sys.platform != "win32"  # which has no sh

_GONE = "Phoenix: its Python environment is gone, so nothing is being kept. Install it again, or remove its hooks."


def path(env: Env) -> Path:
    """One for all installations: the client runs a command only once if the user's and a project's settings name it."""
    return client_config(env).absolute() / "hooks" / MARK


def is_one(program: str) -> bool:
    return program.endswith(f"/hooks/{MARK}")


def text() -> str:
    """It looks before it starts: `python missing.py` exits 2, which blocks the prompt."""
    return f"""#!/bin/sh
# `phoenix install` writes this file, and `phoenix uninstall` removes it.
python={shlex.quote(sys.executable)}
hooks={shlex.quote(str(HOOKS))}
[ -x "$python" ] && [ -r "$hooks/$1" ] && exec "$python" -I -S "$hooks/$1"
[ "$1" = session_start.py ] && echo {shlex.quote(json.dumps({"systemMessage": _GONE}))}
exit 0
"""


def needs(script: Path) -> list[Path]:
    """An installed script, and the interpreter and the folder that it names."""
    try:
        words = shlex.split(script.read_text(encoding="utf-8", errors="surrogateescape"), comments=True)
    except (OSError, ValueError):
        words = []
    return [script, *(Path(word.partition("=")[2]) for word in words if word.startswith(("python=", "hooks=")))]
