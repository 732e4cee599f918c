"""The `Installer` for Codex: what `install`, `uninstall` and `doctor` do and say there."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from phoenix.errors import Shortfall, UserError
from phoenix.hosts import changes, launching
from phoenix.hosts.codex import config, install, registration
from phoenix.hosts.codex.reader import Rollout
from phoenix.hosts.codex.sample import Writer
from phoenix.hosts.reading import opening
from phoenix.paths import Env, data_home, relay
from phoenix.store.files import private_folder
from phoenix.text import count, one_line

_MEND = "Run `phoenix install --host codex`."
_TRUST = "Start `codex`, and trust Phoenix's hooks when it asks, or under /hooks. `codex exec` skips them until then."
_TRIAL_RULE = "Never rename the lighthouse module."


class CodexInstaller:
    def __init__(self, environ: Env) -> None:
        self._env, self._launcher = environ, registration.launcher_file(environ)
        self.checks: Mapping[str, Callable[[], str]] = {
            "client": self._check_client,
            "hooks": self._check_hooks,
            "trust": self._check_trust,
            "round trip": self._check_round_trip,
        }

    def install(self, *, project_only: bool, dry_run: bool) -> Iterator[str]:
        if sys.platform == "win32":
            raise UserError("Phoenix cannot be installed in Codex on Windows. It can under WSL.")
        if project_only:
            raise UserError(
                "In Codex, Phoenix is installed for all projects. The setting `exclude` keeps it out of some."
            )
        planned = install.install(self._env)
        if dry_run:
            yield from (f"Would write {change.path}: {change.what}" for change in planned if change.what)
        else:
            yield from changes.make(planned, "Wrote {path}: {what}")
        if not planned:
            yield "Codex's settings are already up to date."
        taken = [name for name in install.SKILLS if config.is_taken(name, self._env)]
        yield from (f"You have a ${name} of your own, which stays." for name in taken)
        if not dry_run and set(self._trust().values()) != {"trusted"}:
            yield f"One step is left to you, since Codex runs a hook only once it is trusted. {_TRUST}"

    def uninstall(self, *, project_only: bool) -> Iterator[str]:
        planned = [] if project_only else install.uninstall(self._env)
        yield from changes.make(planned, "Removed {what} ({path})")
        if planned:
            yield "Phoenix is uninstalled from Codex. Restart Codex where it is open."
        else:
            yield f"Phoenix was not installed in Codex{' for this project' if project_only else ''}."

    def is_installed(self) -> bool:
        try:
            return self._launcher.exists() or bool(self._entries())
        except (UserError, OSError):  # a file that Phoenix has no part in, as far as can be told
            return False

    def unseen(self, transcripts: Iterable[Path], is_explained: Callable[[str, str], bool]) -> list[Path]:
        """Only what began after the last change of the hooks or their trust counts."""
        settings = (registration.hooks_file(self._env), config.settings_file(self._env))
        since = max(path.stat().st_mtime if path.exists() else time.time() for path in settings)
        latest: dict[str, Path | None] = {}
        for rollout in sorted(map(Rollout, transcripts), key=Rollout.modified, reverse=True):
            if rollout.modified() <= since:
                break
            cursor, first = opening(rollout)
            if first and first.at > since and Path(cursor.folder).is_dir():
                latest.setdefault(
                    cursor.folder, None if is_explained(cursor.session_id, cursor.folder) else rollout.path
                )
        return list(filter(None, latest.values()))

    def _entries(self) -> list[registration.Entry]:
        return list(registration.registered(changes.read(registration.hooks_file(self._env))))

    def _trust(self) -> dict[str, str]:
        return {entry.event: registration.trust(entry, self._env) for entry in self._entries()}

    def _check_client(self) -> str:
        if not (client := shutil.which("codex", path=self._env.get("PATH", ""))):
            raise Shortfall("`codex` is not on the PATH. An editor or the app may have its own.")
        try:
            done = subprocess.run([client, "--version"], env=self._env, capture_output=True, timeout=20)
        except subprocess.TimeoutExpired:
            raise Shortfall(f"{client} does not answer.") from None
        return one_line(done.stdout.decode(errors="replace"), 80)

    def _check_hooks(self) -> str:
        events, settings = {entry.event for entry in self._entries()}, config.settings_file(self._env)
        if missing := [event for event in registration.SCRIPTS if event not in events]:
            raise UserError(f"Not registered{' for ' + ', '.join(missing) if events else ''}. {_MEND}")
        if changes.section(config.read(settings), "features").get("hooks") is False:
            raise UserError(f"`features.hooks` is false in {settings}, so Phoenix never runs.")
        if not (needed := launching.needs(self._launcher, self._env)):
            raise UserError(f"{self._launcher} names no Python environment for this home. {_MEND}")
        if gone := [path for path in needed if not path.exists()]:
            raise UserError(f"The hooks name {gone[0]}, which is gone. {_MEND}")
        if relay.is_disabled(self._env):
            raise Shortfall("PHOENIX_DISABLE is set, so every hook is silent.")
        return f"{count(len(events), 'event')}, in {registration.hooks_file(self._env)}"

    def _check_trust(self) -> str:
        found = self._trust()
        for state, kind in (("untrusted", UserError), ("switched off", UserError), ("changed", Shortfall)):
            if events := [event for event in found if found[event] == state]:
                how = "changed since you trusted them" if state == "changed" else state
                raise kind(f"Codex runs no hook that is {how}: {', '.join(events)}. {_TRUST}")
        return "you have trusted every hook" if found else "there is no hook to trust"

    def _check_round_trip(self) -> str:
        """Run the hooks on a tiny session, in a scratch store on the same disk."""
        with tempfile.TemporaryDirectory(dir=private_folder(data_home(self._env) / "run")) as scratch:
            first, second = (
                Writer(Path(scratch, name), str(uuid.uuid4()), Path(scratch), time.time()) for name in "ab"
            )
            first.user(f"Fix the harbour's tide table. {_TRIAL_RULE}")
            first.assistant("I will start with the parser.")
            self._try_hook("SessionEnd", first)
            said = self._try_hook("SessionStart", second)
            if not list(Path(scratch).rglob("*.phoenix.yaml")) or _TRIAL_RULE not in said:
                raise UserError(f"A trial rule did not come back in the next session's note. {said[:300]} {_MEND}")
        return "a checkpoint was written, and its rule came back at the next start"

    def _try_hook(self, event: str, thread: Writer) -> str:
        given = {"hook_event_name": event, "session_id": thread.session_id, "source": "startup"}
        given |= {"cwd": str(thread.folder), "transcript_path": str(thread.path)}
        env = {"PATH": self._env.get("PATH", ""), "HOME": str(thread.folder), "PHOENIX_DAEMON": "false"}
        command = [str(self._launcher), f"{registration.SCRIPTS[event]}.py"]
        try:
            done = subprocess.run(command, input=json.dumps(given), env=env, capture_output=True, text=True, timeout=60)
        except (OSError, subprocess.TimeoutExpired):
            raise UserError(f"The {event} hook could not be run. {_MEND}") from None
        return done.stdout
