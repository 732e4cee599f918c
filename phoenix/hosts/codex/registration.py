"""Phoenix's entries in hooks.json, and whether the user has trusted them.

Codex keeps that trust by a hook's place in the file and a hash of its entry. So an entry names only the launcher, which
no upgrade moves, and stays where it is.
"""

import json
import os
import re
import shlex
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from phoenix.errors import UserError
from phoenix.hosts.changes import MARK, Json, section
from phoenix.hosts.codex import config
from phoenix.hosts.codex.payload import EVENTS
from phoenix.paths import Env, user_home

_OWN_RELAYS = {"SessionStart": "session_start", "PreCompact": "pre_compact", "SessionEnd": "session_end"}
SCRIPTS = dict.fromkeys(EVENTS, "tick") | _OWN_RELAYS
_OURS = re.compile(rf"exec .*/hooks/{MARK}'? \w+\.py|set \w+\.py;f=.*/hooks/{MARK}'?;.*")
_TIMEOUT, _END_TIMEOUT = 60, 3  # seconds. The client would wait ten minutes; at the end it allows no more than this.


class Entry(NamedTuple):
    event: str
    group: int
    place: int
    handler: Json


def hooks_file(env: Env) -> Path:
    return config.home(env) / "hooks.json"


def launcher_file(env: Env) -> Path:
    return config.home(env) / "hooks" / MARK


def handler(event: str, env: Env) -> Json:
    """Return Phoenix's entry. It names no home, since machines may share the file."""
    is_usual = config.home(env) == user_home(env) / ".codex"
    script = f"~/.codex/hooks/{MARK}" if is_usual else shlex.quote(str(launcher_file(env)))
    relay = f"{SCRIPTS[event]}.py"
    # The user's login shell runs the command. One that can read the script saves starting a second.
    command = f'set {relay};f={script};[ ! -r "$f" ]||. "$f"' if _has_posix_shell() else f"exec {script} {relay}"
    return {"type": "command", "command": command, "timeout": _END_TIMEOUT if event == "SessionEnd" else _TIMEOUT}


def _has_posix_shell() -> bool:
    import pwd

    try:
        return Path(pwd.getpwuid(os.getuid()).pw_shell).name in ("sh", "bash", "dash", "zsh")
    except KeyError:
        return False


def registered(data: Json) -> Iterator[Entry]:
    for event, groups in section(data, "hooks").items():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for place, each in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(each, dict) and _OURS.fullmatch(str(each.get("command"))):
                    yield Entry(event, number, place, each)


def add(data: Json, env: Env) -> None:
    """Bring the entries up to date in their places. New ones come last, so that no other hook loses its trust."""
    present = {entry.event: entry.handler for entry in registered(data)}
    hooks = data.setdefault("hooks", {})
    for event in SCRIPTS:
        if event in present:
            present[event]["command"] = handler(event, env)["command"]
        elif isinstance(hooks.setdefault(event, []), list):
            hooks[event].append({"hooks": [handler(event, env)]})
        else:
            raise UserError(f"`{event}` should be a JSON list")


def remove(data: Json) -> None:
    """Take the entries out. A group that others follow stays, empty, so that those keep their places."""
    entries = list(registered(data))
    for entry in reversed(entries):
        groups = data["hooks"][entry.event]
        del groups[entry.group]["hooks"][entry.place]
        if groups[entry.group :] == [{"hooks": []}]:
            groups.pop()
        if not groups:
            del data["hooks"][entry.event]
    if entries and not data["hooks"]:
        del data["hooks"]


def trust(entry: Entry, env: Env) -> Literal["trusted", "untrusted", "changed", "switched off"]:
    """Return what the user has decided of a hook. Phoenix only ever reads that."""
    event = re.sub("(?<=[a-z])(?=[A-Z])", "_", entry.event).lower()
    states = section(config.read(config.settings_file(env)), "hooks", "state")
    paths = (hooks_file(env), config.home(env).resolve() / "hooks.json")
    state = next(filter(None, (section(states, f"{path}:{event}:{entry.group}:{entry.place}") for path in paths)), {})
    if state.get("enabled") is False:
        return "switched off"
    if "trusted_hash" not in state:
        return "untrusted"
    identity = {"event_name": event, "hooks": [{"async": False} | entry.handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "trusted" if state["trusted_hash"] == f"sha256:{sha256(text.encode()).hexdigest()}" else "changed"
