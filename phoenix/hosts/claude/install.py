"""Installing and uninstalling, as a list of changes that is worked out whole before any is made."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts import launching
from phoenix.hosts.changes import MARK, SERVER, Change, delete, editing, file_change
from phoenix.hosts.claude import config, launcher, registration
from phoenix.hosts.claude.commands import is_our_skill, is_taken
from phoenix.hosts.claude.config import Json, client_config
from phoenix.model import Project
from phoenix.paths import CONFIG, Env, data_home
from phoenix.store.checkpoints import SUFFIX, local_mark

_LAUNCHER = "the script that starts the hooks"
_IGNORED = (
    f"# {MARK}",
    *(f"/sessions/*{end}" for end in (SUFFIX, f"{SUFFIX}.damaged-*", ".rhythm.json")),
    "/sessions/rhythm_index.json",
    "/.claude/settings.local.json",
)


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
        return config.state_file(self.env)

    def leads_out(self, path: Path) -> bool:
        """Whether links take one of a project's paths out of the project, or into git's own folder."""
        if not self.project:
            return False
        real, root = Path(os.path.realpath(path)), self.project.root
        return not real.is_relative_to(root) or real.is_relative_to(root / ".git")


def record_file(env: Env) -> Path:
    """For each settings file that Phoenix is in: the project, the rules added, whether it made the file, and when."""
    return data_home(env) / "installs.json"


def install(target: Target, worktree: Target | None = None) -> list[Change]:
    """Return the changes for a target. A `worktree` of the target's project gets the skills too."""
    _refuse_links(target)
    changes = (
        file_change(_LAUNCHER, launcher.path(target.env), launching.text(launcher.path(target.env), target.env), 0o700)
        if launcher.IS_USED
        else []
    )
    others = config.files(target.env, target.project.root)[:2] if target.project else []
    has_line = any(config.read(file).get("statusLine") for file in others)
    with editing(target.settings, "hooks and their settings", changes) as settings:
        rules = registration.add(settings, has_line=has_line)
    with editing(target.state, "MCP server", changes) as state:
        servers = _holder(state, target).setdefault("mcpServers", {})
        if servers.get("phoenix", {"args": SERVER}).get("args") == SERVER:
            servers["phoenix"] = {"type": "stdio", "command": sys.executable, "args": SERVER}
    changes += _add_skills(target)
    if worktree:
        _refuse_links(worktree)
        changes += _add_skills(worktree)
    with editing(record_file(target.env), "", changes) as records:
        _record(records, target)["rules"] += rules
        if worktree:
            _record(records, worktree)
    changes += _renew_hooks(target)
    if target.project:
        changes += _keep_in_project(target.project, target.env, [path.parent.name for _, path in _free_skills(target)])
    return changes


def _refuse_links(target: Target) -> None:
    """Raise `UserError` if a project's own links would have Phoenix write elsewhere."""
    if not target.project:
        return
    for path in (target.settings, *(path for _, path in _free_skills(target)), target.project.root / "sessions"):
        if target.leads_out(path):
            link = next((each for each in (path, *path.parents) if each.is_symlink()), path)
            raise UserError(
                f"{link} is a link out of the project, to {os.path.realpath(link)}, so nothing was installed. "
                "Remove the link, or install without --project."
            )


def _record(records: Json, target: Target) -> Json:
    project = str(target.project.root) if target.project else ""
    new = {"project": project, "rules": [], "made": not target.settings.exists(), "at": time.time()}
    record: Json = records.setdefault(str(target.settings), new)
    return record


def _renew_hooks(target: Target) -> list[Change]:
    """Update the hooks of the other installations. The client would run two forms of one hook twice."""
    changes: list[Change] = []
    for file in _settings_files(target.env):
        if os.path.realpath(file) != os.path.realpath(target.settings):
            with suppress(UserError, OSError), editing(file, "hooks", changes) as settings:
                if any(registration.registered(settings)):
                    registration.add_hooks(settings)
    return changes


def _settings_files(env: Env) -> list[Path]:
    return list(dict.fromkeys([Target(env).settings, *map(Path, config.read(record_file(env)))]))


def _add_skills(target: Target) -> list[Change]:
    changes = []
    for source, path in _free_skills(target):
        changes += file_change(f"skill /{path.parent.name}", path, source.read_text(encoding="utf-8"))
    return changes


def _keep_in_project(project: Project, env: Env, skills: list[str]) -> list[Change]:
    mark = file_change("checkpoints go to the project's sessions/", local_mark(data_home(env), project.key), "")
    return mark + _ignore(project, [*_IGNORED, *(f"/.claude/skills/{name}/" for name in skills)])


def uninstall(target: Target) -> list[Change]:
    changes: list[Change] = []
    with editing(record_file(target.env), "", changes) as records:
        record = records.pop(str(target.settings), {})
    if not record and target.leads_out(target.settings):
        return changes  # Phoenix was never installed here, and the file is another's
    with editing(target.settings, "hooks and their settings", changes) as settings:
        lost = list(registration.PERMISSIONS) if any(registration.registered(settings)) else []
        registration.remove(settings, record.get("rules", lost))
    if record.get("made") and not settings and not target.settings.is_symlink():
        changes.append(Change("", target.settings, partial(delete, target.settings, 1)))
    with editing(target.state, "MCP server", changes) as state:
        for holder in _holders(state, target):
            if config.section(holder, "mcpServers", "phoenix").get("args") == SERVER:
                del holder["mcpServers"]["phoenix"]
                registration.put(holder, "mcpServers", holder["mcpServers"])
    changes += _remove_skills(target)
    # The lines in git's exclude file stay: without them the checkpoints that remain would be offered for commit.
    if target.project and (mark := local_mark(data_home(target.env), target.project.key)).exists():
        changes.append(Change("the mark that keeps checkpoints in sessions/", mark, mark.unlink))
    return changes


def _remove_skills(target: Target) -> list[Change]:
    ours = [path for _, path in _skills(target) if is_our_skill(path) and not target.leads_out(path)]
    folders = 3 if target.project else 2
    return [Change(f"skill /{path.parent.name}", path, partial(delete, path, folders)) for path in ours]


def remove_launcher(env: Env) -> list[Change]:
    """Once no settings name it."""
    files = _settings_files(env)
    if not (path := launcher.path(env)).exists() or any(any(registration.registered(config.read(f))) for f in files):
        return []
    return [Change(_LAUNCHER, path, partial(delete, path, 1))]


def has_own_line(target: Target) -> bool:
    """Whether a status line that is not Phoenix's applies."""
    files = config.files(target.env, target.project.root) if target.project else [target.settings]
    lines = [line for file in files if (line := config.read(file).get("statusLine"))]
    return bool(lines) and not registration.is_ours(lines[-1])


def _skills(target: Target) -> list[tuple[Path, Path]]:
    sources = sorted(CONFIG.glob("skills/*/SKILL.md"))
    return [(source, target.folder / source.relative_to(CONFIG)) for source in sources]


def _free_skills(target: Target) -> list[tuple[Path, Path]]:
    """Return the skills whose names the user has not taken."""
    return [(source, path) for source, path in _skills(target) if not is_taken(target.folder, path.parent.name)]


def _holder(state: Json, target: Target) -> Json:
    """Return the object in which the client looks for the target's MCP servers, adding it if need be."""
    if not target.project:
        return state
    found: Json = state.setdefault("projects", {}).setdefault(config.project_key(target.project.root), {})
    return found


def _holders(state: Json, target: Target) -> list[Json]:
    """Return the objects in which an installation may have put the MCP server."""
    if not target.project:
        return [state]
    keys = (config.project_key(target.project.root), str(target.project.root))
    return [config.section(state, "projects", key) for key in keys]


def _ignore(project: Project, lines: list[str]) -> list[Change]:
    if not project.git:
        return []
    path = project.git / "info" / "exclude"
    present = path.read_text(encoding="utf-8", errors="surrogateescape").splitlines() if path.exists() else []
    missing = [line for line in lines if line not in present]
    return file_change("keep them out of commits", path, "\n".join([*present, *missing, ""]), 0o644) if missing else []
