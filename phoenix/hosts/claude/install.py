"""Installing and uninstalling, as a list of changes that is worked out whole before any is made."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.claude import config, launcher, registration
from phoenix.hosts.claude.commands import is_our_skill, is_taken
from phoenix.hosts.claude.config import Json, client_config
from phoenix.hosts.claude.launcher import MARK
from phoenix.model import Project
from phoenix.paths import CONFIG, Env, data_home, user_home
from phoenix.store.checkpoints import SUFFIX, local_mark
from phoenix.store.files import write_atomically

_SERVER = ["-I", "-m", "phoenix", "mcp"]
_LAUNCHER = "the script that starts the hooks"
_IGNORED = (
    f"# {MARK}",
    *(f"/sessions/*{end}" for end in (SUFFIX, f"{SUFFIX}.damaged-*", ".rhythm.json")),
    "/sessions/rhythm_index.json",
    "/.claude/settings.local.json",
)


@dataclass(frozen=True)
class Change:
    what: str  # empty for bookkeeping, of which the user is not told
    path: Path
    make: Callable[[], object]


@dataclass(frozen=True)
class Target:
    """The user's whole client, or one project."""

    env: Env
    project: Project | None = None

    @property
    def folder(self) -> Path:
        return self.project.root / ".claude" if self.project else client_config(self.env)

    @property
    def settings(self) -> Path:
        return self.folder / ("settings.local.json" if self.project else "settings.json")

    @property
    def state(self) -> Path:
        """Where the client keeps its MCP servers."""
        return Path(self.env.get("CLAUDE_CONFIG_DIR") or user_home(self.env)) / ".claude.json"


def record_file(env: Env) -> Path:
    """For each settings file that Phoenix is in: the project, the rules that it added, and whether it made the file."""
    return data_home(env) / "installs.json"


def install(target: Target) -> list[Change]:
    changes = _file(_LAUNCHER, launcher.path(target.env), launcher.text(), 0o700) if launcher.IS_USED else []
    hooks = registration.hooks(target.env)
    others = config.files(target.env, target.project.root)[:2] if target.project else []
    has_line = any(config.read(file).get("statusLine") for file in others)
    with _editing(target.settings, "hooks and their settings", changes) as settings:
        rules = registration.add(settings, hooks, has_line=has_line)
    with _editing(target.state, "MCP server", changes) as state:
        servers = _holder(state, target).setdefault("mcpServers", {})
        if servers.get("phoenix", {"args": _SERVER}).get("args") == _SERVER:
            servers["phoenix"] = {"type": "stdio", "command": sys.executable, "args": _SERVER}
    ours = [(source, path) for source, path in _skills(target) if not is_taken(target.folder, path.parent.name)]
    for source, path in ours:
        changes += _file(f"skill /{path.parent.name}", path, source.read_text(encoding="utf-8"))
    with _editing(record_file(target.env), "", changes) as records:
        new = {
            "project": str(target.project.root) if target.project else "",
            "rules": [],
            "made": not target.settings.exists(),
        }
        records.setdefault(str(target.settings), new)["rules"] += rules
    if target.project:
        changes += _keep_in_project(target.project, target.env, [path.parent.name for _, path in ours])
    return changes


def _keep_in_project(project: Project, env: Env, skills: list[str]) -> list[Change]:
    mark = _file("checkpoints go to the project's sessions/", local_mark(data_home(env), project.key), "")
    return mark + _ignore(project, [*_IGNORED, *(f"/.claude/skills/{name}/" for name in skills)])


def uninstall(target: Target) -> list[Change]:
    changes: list[Change] = []
    with _editing(record_file(target.env), "", changes) as records:
        record = records.pop(str(target.settings), {})
    with _editing(target.settings, "hooks and their settings", changes) as settings:
        lost = list(registration.PERMISSIONS) if any(registration.registered(settings)) else []
        registration.remove(settings, record.get("rules", lost))
    if record.get("made") and not settings and not target.settings.is_symlink():
        changes.append(Change("", target.settings, partial(_delete, target.settings, 1)))
    with _editing(target.state, "MCP server", changes) as state:
        holder = _holder(deepcopy(state), target)
        if holder.get("mcpServers", {}).get("phoenix", {}).get("args") == _SERVER:
            del (holder := _holder(state, target))["mcpServers"]["phoenix"]
            registration.put(holder, "mcpServers", holder["mcpServers"])
    changes += _remove_skills(target)
    # The lines in git's exclude file stay: without them the checkpoints that remain would be offered for commit.
    if target.project and (mark := local_mark(data_home(target.env), target.project.key)).exists():
        changes.append(Change("the mark that keeps checkpoints in sessions/", mark, mark.unlink))
    return changes


def _remove_skills(target: Target) -> list[Change]:
    ours = [path for _, path in _skills(target) if is_our_skill(path)]
    folders = 3 if target.project else 2
    return [Change(f"skill /{path.parent.name}", path, partial(_delete, path, folders)) for path in ours]


def remove_launcher(env: Env) -> list[Change]:
    """Once no settings name it."""
    files = [Target(env).settings, *map(Path, config.read(record_file(env)))]
    if not (path := launcher.path(env)).exists() or any(any(registration.registered(config.read(f))) for f in files):
        return []
    return [Change(_LAUNCHER, path, partial(_delete, path, 1))]


def has_own_line(target: Target) -> bool:
    """Whether a status line that is not Phoenix's applies."""
    files = config.files(target.env, target.project.root) if target.project else [target.settings]
    lines = [line for file in files if (line := config.read(file).get("statusLine"))]
    return bool(lines) and not registration.is_ours(lines[-1])


def _skills(target: Target) -> list[tuple[Path, Path]]:
    sources = sorted(CONFIG.glob("skills/*/SKILL.md"))
    return [(source, target.folder / source.relative_to(CONFIG)) for source in sources]


def _holder(state: Json, target: Target) -> Json:
    found: Json = state.setdefault("projects", {}).setdefault(str(target.project.root), {}) if target.project else state
    return found


@contextmanager
def _editing(path: Path, what: str, changes: list[Change]) -> Iterator[Json]:
    before = config.read(path)
    data = deepcopy(before)
    try:
        yield data
    except (UserError, AttributeError, TypeError) as error:
        cause = error if isinstance(error, UserError) else "it is not in the shape that Claude Code writes"
        raise UserError(f"{path}: {cause}. It was left untouched; mend it and try again.") from None
    if data != before:
        changes.append(Change(what, path, partial(config.write, path, data)))


def _file(what: str, path: Path, text: str, mode: int = 0o600) -> list[Change]:
    content = text.encode("utf-8", "surrogateescape")
    if path.is_file() and path.read_bytes() == content and path.stat().st_mode & 0o100 >= mode & 0o100:
        return []
    return [Change(what, path, partial(write_atomically, path, content, mode))]


def _ignore(project: Project, lines: list[str]) -> list[Change]:
    if not project.git:
        return []
    path = project.git / "info" / "exclude"
    present = path.read_text(encoding="utf-8", errors="surrogateescape").splitlines() if path.exists() else []
    missing = [line for line in lines if line not in present]
    return _file("keep them out of commits", path, "\n".join([*present, *missing, ""]), 0o644) if missing else []


def _delete(path: Path, folders: int) -> None:
    """Delete a file, and up to so many folders above it that are then empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.parents[:folders]:
            folder.rmdir()
