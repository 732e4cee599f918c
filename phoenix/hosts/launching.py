"""The script that a client's settings name, and that starts a relay in Phoenix's environment.

The settings may be shared by machines whose homes differ, so the script has a line for each machine's environment.
"""

import json
import shlex
import sys
from pathlib import Path

from phoenix.paths import HOOKS, Env, user_home

_GONE = "Phoenix: its Python environment is gone, so nothing is being kept. Install it again, or remove its hooks."


def text(path: Path, env: Env, option: str = "") -> str:
    """Return the script, with this environment in it. It looks before it starts: `python missing.py` would block."""
    known = _environments(path) | {str(user_home(env)): [sys.executable, str(HOOKS)]}
    lines = "\n".join(shlex.join(["start", home, *parts]) for home, parts in known.items())
    return f"""#!/bin/sh
# `phoenix install` writes this file, and `phoenix uninstall` removes it.
relay=$1 gone=
start() {{ # a home, and the interpreter and the relays that were installed for it
    [ -x "$2" ] && [ -f "$3/$relay" ] && [ -r "$3/$relay" ] && exec "$2" -I -S "$3/$relay"{option and " " + option}
    [ "$1" -ef "$HOME" ] && gone=yes
}}
{lines}
[ "$gone" ] && [ "$relay" = session_start.py ] && echo {shlex.quote(json.dumps({"systemMessage": _GONE}))}
exit 0
"""


def needs(path: Path, env: Env) -> list[Path]:
    """Return the interpreter and the folder that the installed script names for this home, if it names any."""
    return [Path(part) for part in _environments(path).get(str(user_home(env)), ())]


def _environments(path: Path) -> dict[str, list[str]]:
    """Return the interpreter and the relays' folder for each home in the installed script."""
    try:
        words = shlex.split(path.read_text(encoding="utf-8", errors="surrogateescape"), comments=True)
    except (OSError, ValueError):
        return {}
    return {words[n + 1]: words[n + 2 : n + 4] for n, word in enumerate(words[:-3]) if word == "start"}
