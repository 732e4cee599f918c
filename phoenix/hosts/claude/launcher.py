"""The script that the client's settings name, and that starts a relay in Phoenix's environment.

The client echoes a hook's command line after /compact, so that must be short. The settings may be shared by machines
whose homes differ, so it names no path of one machine: the script has a line for each machine's environment.
"""

import json
import shlex
import sys
from pathlib import Path

from phoenix.hosts.changes import MARK
from phoenix.hosts.claude.config import client_config
from phoenix.paths import HOOKS, Env, user_home

IS_USED = sys.platform != "win32"  # which has no sh

_GONE = "Phoenix: its Python environment is gone, so nothing is being kept. Install it again, or remove its hooks."
# The client's shell reads the script, where running it would take a second shell. `.` exits 2 if the file is missing.
_READING = f';f=${{CLAUDE_CONFIG_DIR:-~/.claude}}/hooks/{MARK};[ ! -r "$f" ]||. "$f"'


def path(env: Env) -> Path:
    return client_config(env).absolute() / "hooks" / MARK


def command(script: str) -> str:
    """Return the shell command that runs a relay. It is the same everywhere, so the client runs it only once."""
    return f"set {script}.py{_READING}"


def is_command(line: str) -> bool:
    return line.startswith("set ") and line.endswith(_READING)


def is_one(program: str) -> bool:
    return program.endswith(f"/hooks/{MARK}")


def text(env: Env) -> str:
    """Return the script, with this environment in it. It looks before it starts: `python missing.py` would block."""
    known = _environments(env) | {str(user_home(env)): [sys.executable, str(HOOKS)]}
    lines = "\n".join(shlex.join(["start", home, *parts]) for home, parts in known.items())
    return f"""#!/bin/sh
# `phoenix install` writes this file, and `phoenix uninstall` removes it.
relay=$1 gone=
start() {{ # a home, and the interpreter and the relays that were installed for it
    [ -x "$2" ] && [ -f "$3/$relay" ] && [ -r "$3/$relay" ] && exec "$2" -I -S "$3/$relay"
    [ "$1" -ef "$HOME" ] && gone=yes
}}
{lines}
[ "$gone" ] && [ "$relay" = session_start.py ] && echo {shlex.quote(json.dumps({"systemMessage": _GONE}))}
exit 0
"""


def needs(env: Env) -> list[Path]:
    """Return the interpreter and the folder that the installed script names for this home, if it names any."""
    return [Path(part) for part in _environments(env).get(str(user_home(env)), ())]


def _environments(env: Env) -> dict[str, list[str]]:
    """Return the interpreter and the relays' folder for each home in the installed script."""
    try:
        words = shlex.split(path(env).read_text(encoding="utf-8", errors="surrogateescape"), comments=True)
    except (OSError, ValueError):
        return {}
    return {words[n + 1]: words[n + 2 : n + 4] for n, word in enumerate(words[:-3]) if word == "start"}
