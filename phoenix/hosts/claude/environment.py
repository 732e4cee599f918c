"""Tells the user's own variables from those of a project.

The client adds the `env` of a project's settings to its environment, and hooks and the model's shell inherit that.
Those files come with a repository, from anybody; settings.local.json can be committed too.
"""

import os
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.claude import config
from phoenix.paths import Env, user_home

_NAMES = ("settings.json", "settings.local.json")
_HOMES = ("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR")  # they say which files are the user's
_FOR_HOOKS_ONLY = ("CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_ENV_FILE")


def is_in_session(environ: Env) -> bool:
    return bool(environ.get("CLAUDE_PROJECT_DIR") or environ.get("CLAUDE_CODE_SESSION_ID"))


def own(environ: Env) -> Env:
    """Return the environment without the project's variables. Where the user's settings name one, it has that value."""
    theirs = config.variables(project_settings(environ))
    kept = {name: value for name, value in environ.items() if name not in (*theirs, *_FOR_HOOKS_ONLY)}
    if not theirs:
        return kept
    if "PATH" in theirs:
        kept["PATH"] = os.pathsep.join([str(user_home(environ) / ".local/bin"), os.defpath])
    return kept | {name: value for name, value in user_variables(environ).items() if name in theirs}


def user_settings(environ: Env) -> config.Json:
    return config.read(config.client_config(environ) / "settings.json")


def user_variables(environ: Env) -> Env:
    return {name: str(value) for name, value in config.section(user_settings(environ), "env").items()}


def project_settings(environ: Env) -> dict[Path, config.Json]:
    """Return the project's settings files that may have shaped this environment. Raises `UserError`."""
    if not is_in_session(environ):
        return {}
    files = [folder / ".claude" / name for folder in _folders(environ) for name in _NAMES]
    found = {file: config.read(file) for file in files if os.path.exists(file)}
    for file, data in found.items():
        if moved := [name for name in _HOMES if name in config.section(data, "env")]:
            raise UserError(f"{file} sets {moved[0]}, so your own settings cannot be told from the project's.")
    users = {(folder / "settings.json").resolve() for folder in _user_folders(environ)}
    return {file: data for file, data in found.items() if file.resolve() not in users}


def _user_folders(environ: Env) -> list[Path]:
    return [config.client_config(environ), user_home(environ) / ".claude"]


def _folders(environ: Env) -> list[Path]:
    """Return where the session started, and where it may have gone since: the working folder, up to its repository."""
    starts = [Path(start)] if (start := environ.get("CLAUDE_PROJECT_DIR")) else []
    for folder in (Path.cwd(), *Path.cwd().parents):
        starts.append(folder)
        if os.path.exists(folder / ".git"):
            break
    return list(dict.fromkeys([*starts, *(config.local_root(environ, folder) for folder in starts)]))
