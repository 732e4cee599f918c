"""The `Installer` for Claude Code: what `install`, `uninstall` and `doctor` do and say there."""

import json
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from phoenix import projects
from phoenix.errors import Shortfall, UserError
from phoenix.hosts import launching
from phoenix.hosts.changes import make
from phoenix.hosts.claude import config, install, launcher, registration, silence
from phoenix.hosts.claude.commands import is_taken
from phoenix.hosts.claude.install import Target
from phoenix.hosts.claude.sample import Writer
from phoenix.model import Project
from phoenix.paths import Env, data_home, relay
from phoenix.store.files import private_folder
from phoenix.text import count

_MEND = "Run `phoenix install`, or `make install` in Phoenix's checkout."
_NO_TRANSCRIPTS = "CLAUDE_CODE_SKIP_PROMPT_HISTORY"
_TRIAL_RULE = "Never rename the lighthouse module."


class ClaudeInstaller:
    def __init__(self, environ: Env, project: Project) -> None:
        self._env, self._project = environ, project
        self._main = projects.project_at(config.local_root(environ, project.root))  # another only in a worktree
        self.checks: Mapping[str, Callable[[], str]] = {
            "client": self._check_client,
            "hooks": self._check_hooks,
            "transcripts": self._check_transcripts,
            "round trip": self._check_round_trip,
        }

    def install(self, *, project_only: bool, dry_run: bool) -> Iterator[str]:
        registration.require_supported(registration.client_version(self._env))
        target = Target(self._env, self._main if project_only else None)
        changes = install.install(target, self._worktree() if project_only else None)
        if dry_run:
            yield from (f"Would write {change.path}: {change.what}" for change in changes if change.what)
        else:
            yield from make(changes, "Wrote {path}: {what}")
        if not changes:
            yield "Claude Code's settings are already up to date."
        yield from _what_stays(target)

    def uninstall(self, *, project_only: bool) -> Iterator[str]:
        removed, told = False, "Removed {what} ({path})"
        for target in self._targets(everywhere=not project_only):
            changes = install.uninstall(target)
            removed |= bool(changes)
            yield from make(changes, told)
        yield from make(last := install.remove_launcher(self._env), told)
        scope = " for this project" if project_only else ""
        yield f"Phoenix {'is uninstalled' if removed else 'was not installed'}{scope}."
        if last:  # until it has read its settings again, the client reports the missing script
            yield "Restart Claude Code where it is open."
        with suppress(UserError):  # a repository's own settings may be in any state
            if self._handlers():
                yield "It still runs here, being installed for all projects."
            if self._has_plugin():
                yield "The plugin still runs: `claude plugin uninstall phoenix@phoenix` removes it."

    def is_installed(self) -> bool:
        try:
            return bool(self._handlers()) or self._has_plugin() or bool(config.read(install.record_file(self._env)))
        except UserError:  # which the checks will name
            return True

    def unseen(self, transcripts: Iterable[Path], is_explained: Callable[[str, str], bool]) -> list[Path]:
        return list(silence.unseen(self._env, transcripts, is_explained))

    def _worktree(self) -> Target | None:
        """Return this worktree if it has skills of its own, since the client then loads none from the main checkout."""
        target = Target(self._env, self._project)
        return target if self._project.root != self._main.root and (target.folder / "skills").is_dir() else None

    def _targets(self, *, everywhere: bool) -> list[Target]:
        """Return all installations, or those of this project and its worktrees."""
        recorded = [record.get("project") for record in config.read(install.record_file(self._env)).values()]
        found = [self._main, self._project]
        found += [projects.project_at(root) for root in recorded if root and Path(root).is_dir()]
        targets = [Target(self._env, each) for each in found if everywhere or each.key == self._project.key]
        return [Target(self._env), *targets] if everywhere else targets

    def _settings(self) -> dict[Path, config.Json]:
        """Return the settings of a session that is started in the working folder."""
        return config.settings_in(self._env, Path.cwd())

    def _has_plugin(self) -> bool:
        return any(map(config.enables_plugin, self._settings().values()))

    def _handlers(self) -> dict[str, list[str]]:
        """Return the command line of each registered hook, by event."""
        found = (each for data in self._settings().values() for each in registration.registered(data))
        return {event: registration.words(handler) for event, handler in found}

    def _check_client(self) -> str:
        oldest = registration.dotted(registration.OLDEST)
        if not (version := registration.client_version(self._env)):
            raise Shortfall(f"`claude` is not on the PATH. The hooks will work with Claude Code {oldest} or later.")
        registration.require_supported(version)
        return f"Claude Code {registration.dotted(version)}; {oldest} or later is needed"

    def _check_hooks(self) -> str:
        files, handlers = self._settings(), self._handlers()
        if off := config.strongest(files, "disableAllHooks"):
            raise UserError(f"`disableAllHooks` is set in {off}, so Phoenix never runs.")
        by_plugin = not handlers and self._has_plugin()
        _check_policy({file: files[file] for file in config.policies(self._env)}, by_plugin=by_plugin)
        if relay.is_disabled(self._env | config.variables(files)):
            raise Shortfall("PHOENIX_DISABLE is set, so every hook is silent.")
        if by_plugin:
            return "through the plugin"
        _check_complete(handlers, self._env)
        holders = [str(file) for file, data in files.items() if any(registration.registered(data))]
        return f"{count(len(handlers), 'event')}, in {' and '.join(holders)}"

    def _check_transcripts(self) -> str:
        if config.is_set(self._env | config.variables(self._settings()), _NO_TRANSCRIPTS):
            raise UserError(f"{_NO_TRANSCRIPTS} is set, so Claude Code writes none and nothing is kept. Unset it.")
        return f"in {config.client_config(self._env) / 'projects'}"

    def _check_round_trip(self) -> str:
        """Run the registered hooks on a tiny session, in a scratch store on the same disk."""
        with tempfile.TemporaryDirectory(dir=private_folder(data_home(self._env) / "run")) as scratch:
            folder, session_id = Path(scratch), str(uuid.uuid4())
            writer = Writer(folder / "transcript.jsonl", session_id, folder, time.time())
            writer.user(f"Fix the harbour's tide table. {_TRIAL_RULE}")
            writer.assistant("I will start with the parser.")
            self._try_hook("SessionEnd", scratch, session_id=session_id, transcript_path=str(writer.path))
            said = self._try_hook("SessionStart", scratch, session_id="next", source="startup")
            if not list(folder.rglob("*.phoenix.yaml")) or _TRIAL_RULE not in said:
                raise UserError(f"A trial rule did not come back in the next session's note. {said[:300]} {_MEND}")
        return "a checkpoint was written, and its rule came back at the next start"

    def _try_hook(self, event: str, home: str, **fields: str) -> str:
        words = self._handlers().get(event) or registration.command(registration.SCRIPTS[event])
        given = json.dumps({"hook_event_name": event, "cwd": home} | fields)
        env = {"PATH": self._env.get("PATH", ""), "HOME": home, "PHOENIX_DAEMON": "false"}
        env["CLAUDE_CONFIG_DIR"] = str(config.client_config(self._env).absolute())  # where the launcher is
        try:
            return subprocess.run(words, input=given, env=env, capture_output=True, text=True, timeout=60).stdout
        except (OSError, subprocess.TimeoutExpired):
            raise UserError(f"The {event} hook could not be run. {_MEND}") from None


def _what_stays(target: Target) -> Iterator[str]:
    for name in ("phoenix", "handoff"):
        if is_taken(target.folder, name):
            yield f"You have a /{name} of your own, which stays."
    if install.has_own_line(target):
        yield "Your status line stays. To add Phoenix's gauge to it, see `phoenix statusline --help`."


def _check_policy(policies: dict[Path, config.Json], *, by_plugin: bool) -> None:
    """Raise `UserError` if managed settings keep the client from running Phoenix's hooks."""
    if any(any(registration.registered(data)) or config.enables_plugin(data) for data in policies.values()):
        return
    cure = "so Phoenix never runs. Ask your administrator to add Phoenix's hooks or its plugin there."
    if file := config.strongest(policies, "allowManagedHooksOnly"):
        raise UserError(f"`allowManagedHooksOnly` in {file} allows only managed hooks, {cure}")
    if not by_plugin and (file := config.strongest(policies, "strictPluginOnlyCustomization")):
        locked = policies[file]["strictPluginOnlyCustomization"]
        if not isinstance(locked, list) or "hooks" in locked:
            raise UserError(f"`strictPluginOnlyCustomization` in {file} allows only the hooks of plugins, {cure}")


def _check_complete(handlers: dict[str, list[str]], env: Env) -> None:
    if missing := [event for event in registration.SCRIPTS if event not in handlers]:
        raise UserError(f"Not registered{' for ' + ', '.join(missing) if handlers else ''}. {_MEND}")
    needed = (
        launching.needs(launcher.path(env), env)
        if launcher.IS_USED
        else [Path(words[0]) for words in handlers.values()]
    )
    if not needed:
        raise UserError(f"{launcher.path(env)} names no Python environment for this home. {_MEND}")
    if gone := [path for path in needed if not path.exists()]:
        raise UserError(f"The hooks name {gone[0]}, which is gone. {_MEND}")
