"""Installing and uninstalling, as a list of changes that is worked out whole before any is made."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from phoenix.errors import UserError
from phoenix.hosts import launching
from phoenix.hosts.changes import SERVER, Change, delete, editing, file_change, section, write_text
from phoenix.hosts.codex import config, registration
from phoenix.hosts.codex.payload import NAME, as_skills
from phoenix.paths import CONFIG, Env
from phoenix.text import read_text

SKILLS = ("phoenix", "handoff")
_LAUNCHER = "the script that starts the hooks"
_POLICY = "policy:\n  allow_implicit_invocation: false\n"  # only the user calls these skills
# The client gives an MCP server only the variables that are named.
_VARIABLES = ["CODEX_HOME", "PHOENIX_HOME", "PHOENIX_DISABLE", "PHOENIX_EXCLUDE", "PHOENIX_MODEL_DIR", "HF_HOME"]
_VARIABLES += ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]


def install(env: Env) -> list[Change]:
    script = registration.launcher_file(env)
    changes = file_change(_LAUNCHER, script, launching.text(script, env, f"--host={NAME}"), 0o700)
    with editing(registration.hooks_file(env), "hooks", changes) as hooks:
        registration.add(hooks, env)
    with _editing_settings(env, changes) as settings:
        _add_server(settings)
    for name in SKILLS:
        changes += [] if config.is_taken(name, env) else _add_skill(name, config.skill_file(env, name))
    return changes


def _add_server(settings: tomlkit.TOMLDocument) -> None:
    if not (known := section(settings, "mcp_servers", "phoenix")):
        servers = settings.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
        servers["phoenix"] = {"command": sys.executable, "args": SERVER, "env_vars": _VARIABLES}
    elif known.get("args") == SERVER and known.get("command") != sys.executable:
        known["command"] = sys.executable


def _add_skill(name: str, path: Path) -> list[Change]:
    text = as_skills((CONFIG / "skills" / name / "SKILL.md").read_text(encoding="utf-8"))
    return file_change(f"skill ${name}", path, text) + file_change("", path.parent / "agents/openai.yaml", _POLICY)


def uninstall(env: Env) -> list[Change]:
    changes: list[Change] = []
    with editing(file := registration.hooks_file(env), "hooks", changes) as hooks:
        registration.remove(hooks)
    if changes and not hooks and not file.is_symlink():
        changes = [Change("hooks", file, partial(delete, file, 0))]
    with _editing_settings(env, changes) as settings:
        if section(settings, "mcp_servers", "phoenix").get("args") == SERVER:
            del section(settings, "mcp_servers")["phoenix"]
    for path in filter(config.is_our_skill, (config.skill_file(env, name) for name in SKILLS)):
        changes.append(Change("", policy := path.parent / "agents/openai.yaml", partial(delete, policy, 1)))
        changes.append(Change(f"skill ${path.parent.name}", path, partial(delete, path, 2)))
    if (script := registration.launcher_file(env)).exists():
        changes.append(Change(_LAUNCHER, script, partial(delete, script, 1)))
    return changes


@contextmanager
def _editing_settings(env: Env, changes: list[Change]) -> Iterator[tomlkit.TOMLDocument]:
    """Edit config.toml, keeping its comments and its layout."""
    path = config.settings_file(env)
    before, text = config.read(path), read_text(path) if path.exists() else ""
    try:
        yield (settings := tomlkit.parse(text))
        text = tomlkit.dumps(settings)
        after = tomlkit.parse(text).unwrap()
    except (TOMLKitError, AttributeError, TypeError, ValueError):
        raise UserError(
            f"{path}: `mcp_servers` should be a table. It was left untouched; mend it and try again."
        ) from None
    if after == before:
        return
    if text.strip() or path.is_symlink():
        changes.append(Change("MCP server", path, partial(write_text, path, text.rstrip("\n") + "\n")))
    else:
        changes.append(Change("MCP server", path, partial(delete, path, 0)))
