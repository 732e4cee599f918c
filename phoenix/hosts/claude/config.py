"""The client's own settings files."""

import os
import re
import sys
from pathlib import Path

from phoenix.hosts.changes import Json as Json
from phoenix.hosts.changes import read as read
from phoenix.hosts.changes import section as section
from phoenix.paths import Env, relay, user_home

_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED = Path(_MANAGED.get(sys.platform, "/etc/claude-code"))


def client_config(env: Env) -> Path:
    return Path(env.get("CLAUDE_CONFIG_DIR") or user_home(env) / ".claude")


def state_file(env: Env) -> Path:
    """Return where the client keeps its MCP servers."""
    return Path(env.get("CLAUDE_CONFIG_DIR") or user_home(env)) / ".claude.json"


def is_set(env: Env, name: str) -> bool:
    return env.get(name, "").strip().lower() in ("1", "true", "yes", "on")


def start_folder(env: Env, root: Path) -> Path:
    return Path(env.get("CLAUDE_PROJECT_DIR") or root)


def project_key(folder: Path) -> str:
    """Return the name under which the client keeps the MCP servers of a folder's project."""
    return str(Path(relay.repository_of(folder.as_posix())).resolve())


def local_root(env: Env, folder: Path) -> Path:
    """Return the folder whose settings.local.json the client shares among a repository's folders and worktrees."""
    return Path(os.path.realpath(relay.local_root(env, folder.as_posix())))


def files(env: Env, root: Path) -> list[Path]:
    """Return the settings files that apply in a project, weakest first."""
    start = start_folder(env, root)
    local = [folder / ".claude/settings.local.json" for folder in dict.fromkeys((start, local_root(env, start)))]
    return [client_config(env) / "settings.json", start / ".claude/settings.json", *local, *policies(env)]


def policies(env: Env) -> list[Path]:
    """Return the files of an organisation's managed settings, weakest first."""
    parts = MANAGED / "managed-settings.d"
    added = sorted(parts.glob("[!.]*.json")) if os.access(parts, os.R_OK) else []
    found = [MANAGED / "managed-settings.json", *added, client_config(env) / "remote-settings.json"]
    return [file for file in found if os.access(file, os.R_OK)]


def settings_in(env: Env, root: Path) -> dict[Path, Json]:
    """Return each file's settings, weakest first. Raises `UserError`."""
    return {file: read(file) for file in files(env, root)}


def strongest(settings: dict[Path, Json], key: str) -> Path | None:
    """Return the file that switches a setting on, unless a stronger one switches it off."""
    naming = [file for file, data in settings.items() if key in data]
    return naming[-1] if naming and settings[naming[-1]][key] else None


def variables(settings: dict[Path, Json]) -> Env:
    """Return the variables that the settings add to the client's environment."""
    return {name: str(value) for data in settings.values() for name, value in section(data, "env").items()}


def enables_plugin(settings: Json) -> bool:
    plugins = settings.get("enabledPlugins")
    return isinstance(plugins, dict) and any(on and name.startswith("phoenix@") for name, on in plugins.items())


def project_folder(env: Env, folder: Path | str) -> Path:
    """Return where the client keeps the transcripts and the memory of a working folder."""
    return client_config(env) / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(folder))
