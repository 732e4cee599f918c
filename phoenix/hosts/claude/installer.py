"""The `Installer` for Claude Code: what `install`, `uninstall` and `doctor` do and say there."""

import json
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from phoenix import projects
from phoenix.errors import Shortfall, UserError
from phoenix.hosts.claude import config, install, launcher, registration
from phoenix.hosts.claude.commands import is_taken
from phoenix.hosts.claude.install import Change, Target
from phoenix.hosts.claude.sample import Writer
from phoenix.model import Project
from phoenix.paths import Env, data_home, relay
from phoenix.store.files import private_folder
from phoenix.text import count

_MEND = "Run `phoenix install`, or `make install` in Phoenix's checkout."
_TRIAL_RULE = "Never rename the lighthouse module."


class ClaudeInstaller:
    def __init__(self, environ: Env, project: Project) -> None:
        self._env, self._project = environ, project
        self.checks: Mapping[str, Callable[[], str]] = {
            "client": self._check_client,
            "hooks": self._check_hooks,
            "round trip": self._check_round_trip,
        }

    def install(self, *, project_only: bool, dry_run: bool) -> Iterator[str]:
        registration.require_supported(registration.client_version(self._env))
        target = Target(self._env, self._project if project_only else None)
        changes = install.install(target)
        if dry_run:
            yield from (f"Would write {change.path}: {change.what}" for change in changes if change.what)
        else:
            yield from _make(changes, "Wrote {path}: {what}")
        if not changes:
            yield "Claude Code's settings are already up to date."
        yield from _what_stays(target)

    def uninstall(self, *, project_only: bool) -> Iterator[str]:
        removed, told = False, "Removed {what} ({path})"
        for target in [Target(self._env, self._project)] if project_only else self._everywhere():
            changes = install.uninstall(target)
            removed |= bool(changes)
            yield from _make(changes, told)
        yield from _make(last := install.remove_launcher(self._env), told)
        scope = " for this project" if project_only else ""
        yield f"Phoenix {'is uninstalled' if removed else 'was not installed'}{scope}."
        if last:  # until it has read its settings again, the client reports the missing script
            yield "Restart Claude Code where it is open."
        with suppress(UserError):  # a repository's own settings may be in any state
            if self._handlers():
                yield "It still runs here, being installed for all projects."
            if self._has_plugin():
                yield "The plugin still runs: `claude plugin uninstall phoenix@phoenix` removes it."

    def _everywhere(self) -> list[Target]:
        recorded = [record.get("project") for record in config.read(install.record_file(self._env)).values()]
        others = [projects.project_at(root) for root in recorded if root and Path(root).is_dir()]
        return [Target(self._env, project) for project in (None, self._project, *others)]

    def _settings(self) -> dict[Path, config.Json]:
        return {file: config.read(file) for file in config.files(self._env, self._project.root)}

    def _has_plugin(self) -> bool:
        return any(map(config.enables_plugin, self._settings().values()))

    def _handlers(self) -> dict[str, list[str]]:
        """Return the command line of each registered hook, by event."""
        found = (each for data in self._settings().values() for each in registration.registered(data))
        return {event: [handler["command"], *handler.get("args", ())] for event, handler in found}

    def _check_client(self) -> str:
        oldest = registration.dotted(registration.OLDEST)
        if not (version := registration.client_version(self._env)):
            raise Shortfall(f"`claude` is not on the PATH. The hooks will work with Claude Code {oldest} or later.")
        registration.require_supported(version)
        return f"Claude Code {registration.dotted(version)}; {oldest} or later is needed"

    def _check_hooks(self) -> str:
        files, handlers = self._settings(), self._handlers()
        if off := [file for file, data in files.items() if data.get("disableAllHooks")]:
            raise UserError(f"`disableAllHooks` is set in {off[0]}, so Phoenix never runs.")
        if relay.is_disabled(self._env):
            raise Shortfall("PHOENIX_DISABLE is set, so every hook is silent.")
        if not handlers and self._has_plugin():
            return "through the plugin"
        _check_complete(handlers)
        holders = [str(file) for file, data in files.items() if any(registration.registered(data))]
        return f"{count(len(handlers), 'event')}, in {' and '.join(holders)}"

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
        try:
            return subprocess.run(words, input=given, env=env, capture_output=True, text=True, timeout=60).stdout
        except (OSError, subprocess.TimeoutExpired):
            raise UserError(f"The {event} hook could not be run. {_MEND}") from None


def _make(changes: list[Change], told: str) -> Iterator[str]:
    for change in changes:
        change.make()
        if change.what:
            yield told.format(what=change.what, path=change.path)


def _what_stays(target: Target) -> Iterator[str]:
    for name in ("phoenix", "handoff"):
        if is_taken(target.folder, name):
            yield f"You have a /{name} of your own, which stays."
    if install.has_own_line(target):
        yield "Your status line stays. To add Phoenix's gauge to it, see `phoenix statusline --help`."


def _check_complete(handlers: dict[str, list[str]]) -> None:
    if missing := [event for event in registration.SCRIPTS if event not in handlers]:
        raise UserError(f"Not registered{' for ' + ', '.join(missing) if handlers else ''}. {_MEND}")
    for program in {words[0] for words in handlers.values()}:
        needed = launcher.needs(Path(program)) if launcher.is_one(program) else [Path(program)]
        if gone := [path for path in needed if not path.exists()]:
            raise UserError(f"The hooks name {gone[0]}, which is gone. {_MEND}")
