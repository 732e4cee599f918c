"""Phoenix's MCP server in config.toml.

Its table is added and removed as text, so that the rest stays as the user wrote it, and the result is checked by
parsing it. tomlkit would move the keys that follow a dotted `mcp_servers.x` into the new table.
"""

import json
import re
import sys
import tomllib
from contextlib import suppress
from functools import partial
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.changes import SERVER, Change, Json, delete, section, write_text
from phoenix.hosts.codex import config
from phoenix.paths import Env
from phoenix.text import read_text

# The client gives a server only the variables that are named.
_VARIABLES = (
    *("CODEX_HOME", "PHOENIX_HOME", "PHOENIX_DISABLE", "PHOENIX_EXCLUDE", "PHOENIX_MODEL_DIR", "HF_HOME"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
)
_HEADER = "[mcp_servers.phoenix]"
# The table or one of its own, up to its last line that is neither blank nor a comment.
_TABLE = re.compile(r"(?m)(?:^\n)?^\[mcp_servers\.phoenix[].].*\n?(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#[].*\n?)*")
_COMMAND = re.compile(rf"(?ms)^({re.escape(_HEADER)}.*?^)command ?=[^\n]*")


def add(env: Env) -> list[Change]:
    """Return the change that registers the server, unless the user has one of their own by its name."""
    path = config.settings_file(env)
    known, text = _ours(config.read(path)), read_text(path) if path.exists() else ""
    if known and (known.get("args") != SERVER or known.get("command") == sys.executable):
        return []
    if known:
        new = _COMMAND.sub(lambda found: found[1] + _line("command", sys.executable), text, count=1)
        return _checked(path, new, known | {"command": sys.executable})
    entry = {"command": sys.executable, "args": SERVER, "env_vars": list(_VARIABLES)}
    table = "\n".join([_HEADER, *(_line(key, value) for key, value in entry.items()), ""])
    return _checked(path, f"{text}\n{table}" if text else table, entry)


def remove(env: Env) -> list[Change]:
    path = config.settings_file(env)
    if _ours(config.read(path)).get("args") != SERVER:
        return []
    changes = _checked(path, text := _TABLE.sub("", read_text(path)), {})
    return changes if text or path.is_symlink() else [Change("MCP server", path, partial(delete, path, 0))]


def _line(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _ours(settings: Json) -> Json:
    return section(settings, "mcp_servers", "phoenix")


def _theirs(settings: Json) -> Json:
    return settings | {"mcp_servers": section(settings, "mcp_servers") | {"phoenix": None}}


def _checked(path: Path, text: str, entry: Json) -> list[Change]:
    """Return the change to a text that has this entry and all else as before. Raises `UserError` for any other."""
    with suppress(tomllib.TOMLDecodeError):
        if _ours(after := tomllib.loads(text)) == entry and _theirs(after) == _theirs(config.read(path)):
            return [Change("MCP server", path, partial(write_text, path, text))]
    raise UserError(
        f"{path} was left untouched. Write each server as a table of its own, [mcp_servers.NAME], and try again."
    )
