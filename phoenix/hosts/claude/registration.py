"""Phoenix's entries in the client's settings: adding them, finding them, and taking only them out again."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator

from phoenix.errors import UserError
from phoenix.hosts.changes import MARK
from phoenix.hosts.claude import launcher
from phoenix.hosts.claude.config import Json
from phoenix.paths import HOOKS, Env

Version = tuple[int, ...]

SCRIPTS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "tick",
    "PostToolBatch": "tick",
    "Stop": "tick",
    "SubagentStart": "tick",
    "PreCompact": "pre_compact",
    "SubagentStop": "tick",
    "PostCompact": "tick",
    "SessionEnd": "session_end",
}
PERMISSIONS = (
    "Bash(phoenix show *)",
    "Bash(phoenix rules)",
    "Bash(phoenix expand *)",
    "mcp__phoenix__sessions",
    "mcp__phoenix__recall",
    "mcp__phoenix__expand",
    "mcp__phoenix__checkpoint",
)

# `python missing.py` exits 2, which blocks the prompt. Opened like this, a missing script is silence.
_BOOT = "import sys\ntry:f=open(sys.argv[1],'rb')\nexcept OSError:sys.exit()\nexec(f.read(),{'__file__':f.name})"
OLDEST = (2, 1, 214)  # the first client that tells its hooks its process id
_END_TIMEOUT = 30  # seconds; unless told, the client gives SessionEnd 1.5


def client_version(env: Env) -> Version | None:
    """Of the `claude` on the PATH. None if there is none, or it does not say."""
    if not (client := shutil.which("claude", path=env.get("PATH", ""))):
        return None
    try:
        said = subprocess.run(
            [client, "--version"], env=env, capture_output=True, text=True, errors="replace", timeout=20
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", said)
    return tuple(map(int, match.groups())) if match else None


def command(script: str) -> list[str]:
    """What runs a relay, without the launcher."""
    return [sys.executable, "-I", "-S", "-c", _BOOT, str(HOOKS / f"{script}.py"), MARK]


def _handler(script: str) -> Json:
    if launcher.IS_USED:
        return {"type": "command", "command": launcher.command(script)}
    program, *args = command(script)
    return {"type": "command", "command": program, "args": args}


def words(handler: Json) -> list[str]:
    """Return a handler's command line, as the client starts it."""
    return [handler["command"], *handler["args"]] if "args" in handler else ["/bin/sh", "-c", handler["command"]]


def _status_line() -> Json:
    if launcher.IS_USED:
        return _handler("statusline")
    direct = [sys.executable, "-I", "-S", str(HOOKS / "statusline.py"), MARK]
    return {"type": "command", "command": f"exec {shlex.join(direct)}"}


def require_supported(version: Version | None) -> None:
    """Raise `UserError` for a client that is too old. An unknown one counts as current."""
    if version and version < OLDEST:
        raise UserError(
            f"Phoenix needs Claude Code {dotted(OLDEST)} or later, not {dotted(version)}. Run `claude update`."
        )


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def hooks() -> dict[str, Json]:
    """Return Phoenix's handler for each event."""
    found = {event: _handler(script) for event, script in SCRIPTS.items()}
    found["SessionEnd"]["timeout"] = _END_TIMEOUT
    return found


def is_ours(handler: object) -> bool:
    if not isinstance(handler, dict):
        return False
    args, line = handler.get("args"), str(handler.get("command"))
    if isinstance(args, list):
        return launcher.is_one(line) or args[-1:] == [MARK]
    if launcher.is_command(line):
        return True
    program, _, last = line.rpartition(" ")
    return line.startswith("exec ") and (launcher.is_one(program.rstrip("'")) or last == MARK)


def registered(settings: Json) -> Iterator[tuple[str, Json]]:
    """Phoenix's handlers, each with its event."""
    for event, groups in _object(settings, "hooks").items():
        for group in groups if isinstance(groups, list) else ():
            yield from ((event, handler) for handler in _handlers(group) if is_ours(handler))


def add_hooks(settings: Json) -> None:
    """Put today's handlers in the place of any others of Phoenix's."""
    present, wanted = list(registered(settings)), hooks()
    if len(present) != len(wanted) or dict(present) != wanted:
        _remove_hooks(settings)
        settings["hooks"] = _object(settings, "hooks")
        for event, handler in wanted.items():
            settings["hooks"][event] = [*_list(settings["hooks"], event), {"hooks": [handler]}]


def add(settings: Json, *, has_line: bool) -> list[str]:
    """Bring the settings up to date, in place. Returns the permission rules that were not there before."""
    add_hooks(settings)
    if is_ours(settings.get("statusLine")) or not (has_line or settings.get("statusLine")):
        settings["statusLine"] = _object(settings, "statusLine") | _status_line()
    permissions = settings["permissions"] = _object(settings, "permissions")
    new = [rule for rule in PERMISSIONS if rule not in _list(permissions, "allow")]
    permissions["allow"] = [*_list(permissions, "allow"), *new]
    return new


def remove(settings: Json, rules: list[str]) -> None:
    _remove_hooks(settings)
    if is_ours(settings.get("statusLine")):
        del settings["statusLine"]
    permissions = _object(settings, "permissions")
    if any(rule in _list(permissions, "allow") for rule in rules):
        put(permissions, "allow", [rule for rule in permissions["allow"] if rule not in rules])
        put(settings, "permissions", permissions)


def _remove_hooks(settings: Json) -> None:
    for event in dict(registered(settings)):
        groups = []
        for group in settings["hooks"][event]:
            kept = [handler for handler in _handlers(group) if not is_ours(handler)]
            if len(kept) == len(_handlers(group)):
                groups.append(group)
            elif kept:
                groups.append(group | {"hooks": kept})
        put(settings["hooks"], event, groups)
        put(settings, "hooks", settings["hooks"])


def put(data: Json, key: str, value: object) -> None:
    """Set a key, or drop it if its value has become empty."""
    if value:
        data[key] = value
    else:
        data.pop(key, None)


def _handlers(group: object) -> list[Json]:
    return found if isinstance(group, dict) and isinstance(found := group.get("hooks"), list) else []


def _object(data: Json, key: str) -> Json:
    if not isinstance(value := data.get(key) or {}, dict):
        raise UserError(f"`{key}` should be a JSON object")
    return value


def _list(data: Json, key: str) -> list[object]:
    if not isinstance(value := data.get(key) or [], list):
        raise UserError(f"`{key}` should be a JSON list")
    return value
