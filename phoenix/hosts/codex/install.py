"""Installing and uninstalling, as a list of changes that is worked out whole before any is made."""

from functools import partial
from pathlib import Path

from phoenix.hosts import launching
from phoenix.hosts.changes import Change, delete, editing, file_change
from phoenix.hosts.codex import config, registration, server
from phoenix.hosts.codex.payload import NAME, as_skills
from phoenix.paths import CONFIG, Env

SKILLS = ("phoenix", "handoff")
_LAUNCHER = "the script that starts the hooks"
_POLICY = "policy:\n  allow_implicit_invocation: false\n"  # only the user calls these skills


def install(env: Env) -> list[Change]:
    script = registration.launcher_file(env)
    changes = file_change(_LAUNCHER, script, launching.text(script, env, f"--host={NAME}"), 0o700)
    with editing(registration.hooks_file(env), "hooks", changes) as hooks:
        registration.add(hooks, env)
    changes += server.add(env)
    for name in SKILLS:
        changes += [] if config.is_taken(name, env) else _add_skill(name, config.skill_file(env, name))
    return changes


def _add_skill(name: str, path: Path) -> list[Change]:
    text = as_skills((CONFIG / "skills" / name / "SKILL.md").read_text(encoding="utf-8"))
    return file_change(f"skill ${name}", path, text) + file_change("", path.parent / "agents/openai.yaml", _POLICY)


def uninstall(env: Env) -> list[Change]:
    changes: list[Change] = []
    with editing(file := registration.hooks_file(env), "hooks", changes) as hooks:
        registration.remove(hooks)
    if changes and not hooks and not file.is_symlink():
        changes = [Change("hooks", file, partial(delete, file, 0))]
    changes += server.remove(env)
    for path in filter(config.is_our_skill, (config.skill_file(env, name) for name in SKILLS)):
        changes.append(Change("", policy := path.parent / "agents/openai.yaml", partial(delete, policy, 1)))
        changes.append(Change(f"skill ${path.parent.name}", path, partial(delete, path, 2)))
    if (script := registration.launcher_file(env)).exists():
        changes.append(Change(_LAUNCHER, script, partial(delete, script, 1)))
    return changes
