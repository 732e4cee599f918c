"""The `Installer` for OpenClaw: what `install`, `uninstall` and `doctor` do and say there."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from phoenix.errors import Shortfall, UserError
from phoenix.hosts import changes
from phoenix.hosts.changes import MARK, Change, Json, section
from phoenix.hosts.openclaw import config, database, places
from phoenix.hosts.openclaw.sample import Writer
from phoenix.paths import HOOKS, Env, data_home, relay
from phoenix.store.files import private_folder
from phoenix.text import count

PLUGIN = Path(__file__).parent / "plugin"
_FILES = ("index.js", "openclaw.plugin.json", "package.json")
_RECORD = "relay.json"
_PLACES = ("PHOENIX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")  # which a service would lack
_MEND = "Run `phoenix install --host openclaw`."
_TRIAL_RULE = "Never rename the lighthouse module."


class OpenClawInstaller:
    def __init__(self, environ: Env) -> None:
        self._env, self._config = environ, places.config_file(environ)
        self._folder = places.state_folder(environ) / "extensions" / MARK
        self.checks: Mapping[str, Callable[[], str]] = {
            "plugin": self._check_plugin,
            "settings": self._check_settings,
            "transcripts": self._check_transcripts,
            "round trip": self._check_round_trip,
        }

    def install(self, *, project_only: bool, dry_run: bool) -> Iterator[str]:
        if project_only:
            raise UserError("OpenClaw's plugins are the gateway's, not a project's. Leave out --project.")
        record = {
            "command": [sys.executable, "-I", "-S", str(HOOKS / "tick.py"), "--host=openclaw"],
            "env": {name: self._env[name] for name in _PLACES if self._env.get(name)},
            "made": sorted({*self._record().get("made", ()), *config.missing_parts(self._config)}),
        }
        due = self._copies()
        due += changes.file_change("the relay's command", self._folder / _RECORD, json.dumps(record, indent=2) + "\n")
        due += config.enabling(self._config)
        if dry_run:
            yield from (f"Would write {change.path}: {change.what}" for change in due)
            return
        yield from changes.make(due, "Wrote {path}: {what}")
        yield "`openclaw gateway restart` loads it." if due else "OpenClaw's settings are already up to date."
        if obstacle := _obstacle(config.read(self._config)):
            yield f"{obstacle} in {self._config}, so Phoenix will not run until you change that."

    def _copies(self) -> list[Change]:
        texts = {name: (PLUGIN / name).read_text(encoding="utf-8") for name in _FILES}
        return [each for name in _FILES for each in changes.file_change("the plugin", self._folder / name, texts[name])]

    def _record(self) -> Json:
        with suppress(UserError, OSError):
            return changes.read(self._folder / _RECORD)
        return {}

    def uninstall(self, *, project_only: bool) -> Iterator[str]:
        if project_only:
            yield "OpenClaw has no installation for one project."
            return
        due = config.disabling(self._config, self._record().get("made", []))
        paths = [path for name in (*_FILES, _RECORD) if (path := self._folder / name).exists()]
        due += [Change("the plugin", path, partial(changes.delete, path, 2)) for path in paths]
        yield from changes.make(due, "Removed {what} ({path})")
        yield "`openclaw gateway restart` unloads it." if due else "Phoenix was not installed in OpenClaw."

    def is_installed(self) -> bool:
        return any((self._folder / name).exists() for name in (*_FILES, _RECORD))

    def unseen(self, transcripts: Iterable[Path], is_explained: Callable[[str, str], bool]) -> list[Path]:
        """There are no such files."""
        return []

    def _check_plugin(self) -> str:
        command = self._record().get("command")
        if not (isinstance(command, list) and len(command) > 3):
            raise UserError(f"{self._folder / _RECORD} names no relay. {_MEND}")
        if gone := [path for path in (command[0], command[3]) if not Path(path).exists()]:
            raise UserError(f"The plugin names {gone[0]}, which is gone. {_MEND}")
        if stale := self._copies():
            raise UserError(f"{stale[0].path} is missing, or is not this version's. {_MEND}")
        if relay.is_disabled(self._env):
            raise Shortfall("PHOENIX_DISABLE is set. If the gateway has it too, the plugin is silent.")
        return f"in {self._folder}"

    def _check_settings(self) -> str:
        data = config.read(self._config)
        if obstacle := _obstacle(data):
            raise UserError(f"{obstacle} in {self._config}, so Phoenix never runs.")
        if not config.is_enabled(data):
            raise UserError(f"{self._config} does not enable the plugin, with access to conversations. {_MEND}")
        if data.get("channels") and not section(data, "commands").get("ownerAllowFrom"):
            raise Shortfall("Only the owner's turns are kept, and commands.ownerAllowFrom names no owner on a channel.")
        return f"enabled in {self._config}"

    def _check_transcripts(self) -> str:
        found = sorted(places.state_folder(self._env).glob(f"agents/*/agent/{database.NAME}"))
        for path in found:
            with database.opened(path) as db:
                db.check()
        return f"those of {count(len(found), 'agent')} can be read" if found else "none yet"

    def _check_round_trip(self) -> str:
        """Run the plugin's relay on a tiny conversation, in a scratch store on the same disk."""
        with tempfile.TemporaryDirectory(dir=private_folder(data_home(self._env) / "run")) as scratch:
            writer = Writer(Path(scratch, "trial.sqlite"), "trial", Path(scratch), time.time())
            writer.user(f"Fix the harbour's tide table. {_TRIAL_RULE}")
            self._try_turn(writer)
            writer.assistant("I will start with the parser.")
            writer.row({"type": "reset"})
            writer.user("Carry on.")
            if _TRIAL_RULE not in self._try_turn(writer) or not list(Path(scratch).rglob("*.phoenix.yaml")):
                raise UserError(f"A trial rule did not come back after /new. {_MEND}")
        return "a checkpoint was written, and its rule came back after /new"

    def _try_turn(self, writer: Writer) -> str:
        home = str(writer.path.parent)
        ctx = {"sessionKey": "agent:main:main", "sessionId": writer.session_id, "trigger": "user"}
        given = json.dumps({"hook": "before_prompt_build", "ctx": ctx, "workspace": home, "store": str(writer.path)})
        env = {"PATH": self._env.get("PATH", ""), "HOME": home, "PHOENIX_DAEMON": "false"}
        try:
            command = self._record()["command"]
            return subprocess.run(command, input=given, env=env, capture_output=True, text=True, timeout=60).stdout
        except (OSError, LookupError, TypeError, subprocess.TimeoutExpired):
            raise UserError(f"The plugin's relay could not be run. {_MEND}") from None


def _obstacle(data: Json) -> str:
    """Return the user's own setting that keeps the plugin from working, if there is one."""
    plugins = section(data, "plugins")
    if plugins.get("enabled") is False:
        return "plugins.enabled is false"
    if MARK in (plugins.get("deny") or ()):
        return f"plugins.deny lists {MARK}"
    if section(plugins, "entries", MARK, "hooks").get("allowPromptInjection") is False:
        return f"plugins.entries.{MARK}.hooks.allowPromptInjection is false"
    return ""
