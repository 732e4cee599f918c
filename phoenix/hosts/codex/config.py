"""The client's own files."""

import tomllib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.changes import MARK, Json
from phoenix.paths import Env, signature, user_home
from phoenix.text import read_text


def home(env: Env) -> Path:
    return Path(env.get("CODEX_HOME") or user_home(env) / ".codex").absolute()


def settings_file(env: Env) -> Path:
    return home(env) / "config.toml"


def read(path: Path) -> Json:
    """Return a settings file's table, or an empty one if there is no file. Do not change it. Raises `UserError`."""
    return _parsed(path, signature(path)) if path.exists() else {}


@lru_cache(maxsize=16)
def _parsed(path: Path, version: str) -> Json:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. It was left untouched; mend it and try again.") from None


def number(key: str, env: Env, root: Path) -> int:
    """Return a whole number from the project's settings or else the user's, or 0."""
    for path in (root / ".codex/config.toml", settings_file(env)):
        with suppress(UserError, OSError):
            if isinstance(value := read(path).get(key), int) and value > 0:
                return value
    return 0


def skill_file(env: Env, name: str) -> Path:
    return home(env) / "skills" / name / "SKILL.md"


def is_our_skill(path: Path) -> bool:
    return path.is_file() and f"<!-- {MARK} -->".encode() in path.read_bytes()


def is_taken(name: str, env: Env, *folders: Path) -> bool:
    """Whether the user has a skill of their own by this name, for all projects or in one of these folders."""
    shared = [folder / ".agents/skills" / name / "SKILL.md" for folder in (user_home(env), *folders)]
    return any(path.exists() and not is_our_skill(path) for path in (skill_file(env, name), *shared))
