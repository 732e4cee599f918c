"""Where OpenClaw keeps its files, and which variables of the gateway are the user's own."""

import re
from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.paths import Env, user_home
from phoenix.text import read_text

_ASSIGNED = re.compile(r"^\s*(?:export\s+)?([\w.-]+)\s*[=:]", re.MULTILINE)


def _path(env: Env, name: str, home: Path) -> Path | None:
    if not (given := env.get(name, "").strip()):
        return None
    return home / given[2:] if given == "~" or given.startswith("~/") else Path(given).absolute()


def _home(env: Env) -> Path:
    return _path(env, "OPENCLAW_HOME", user_home(env)) or user_home(env)


def state_folder(env: Env) -> Path:
    profile = env.get("OPENCLAW_PROFILE", "").strip()
    usual = ".openclaw" if profile.lower() in ("", "default") else f".openclaw-{profile}"
    return _path(env, "OPENCLAW_STATE_DIR", _home(env)) or _home(env) / usual


def config_file(env: Env) -> Path:
    return _path(env, "OPENCLAW_CONFIG_PATH", _home(env)) or state_folder(env) / "openclaw.json"


def own_environment(environ: Env) -> Env:
    """Return the environment without what the gateway took from the `.env` of the folder that it was started in.

    That may be a repository, or the workspace, which the agent can write to.
    """
    folder, names = environ.get("PHOENIX_GATEWAY_FOLDER", ""), []
    if folder and Path(folder).resolve() != state_folder(environ).resolve():
        with suppress(OSError, UserError):
            names = _ASSIGNED.findall(read_text(Path(folder, ".env")))
    return {name: value for name, value in environ.items() if name not in names}
