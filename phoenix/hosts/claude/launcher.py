"""How the client's settings name the script that starts the hooks.

The client echoes a hook's command line after /compact, so that must be short. The settings may be shared by machines
whose homes differ, so it names no path of one machine.
"""

import sys
from pathlib import Path

from phoenix.hosts.changes import MARK
from phoenix.hosts.claude.config import client_config
from phoenix.paths import Env

IS_USED = sys.platform != "win32"  # which has no sh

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
