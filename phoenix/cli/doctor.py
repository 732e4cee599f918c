"""`phoenix doctor`: checks the installation end to end."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import uuid
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from phoenix import repo, settings
from phoenix.cli.output import add_json, emit
from phoenix.daemon import control
from phoenix.errors import UserError
from phoenix.hosts.claude import config, launcher, registration
from phoenix.hosts.claude.sample import Writer
from phoenix.lifecycle import upkeep
from phoenix.lifecycle.keeper import SessionManager
from phoenix.memory import model
from phoenix.monitor import tokens
from phoenix.paths import Env, data_home, relay
from phoenix.store.database import Damaged
from phoenix.store.files import private_folder
from phoenix.text import count

_MEND = "Run `phoenix install`, or `make install` in Phoenix's checkout."
_TRIAL_RULE = "Never rename the lighthouse module."


class Lack(Exception):
    """Something is missing, and Phoenix works without it."""


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    env = relay.passed_on(dict(os.environ))
    results = []
    for name, check in _CHECKS.items():
        try:
            status, detail = "ok", check(env)
        except Lack as lack:
            status, detail = "warning", str(lack)
        except (UserError, OSError) as error:
            status, detail = "failed", str(error)
        results.append({"check": name, "status": status, "detail": detail})
    emit(args.json, results, "\n".join(f"{each['status']:9}{each['check']:13}{each['detail']}" for each in results))
    return int(any(each["status"] == "failed" for each in results))


def _client(env: Env) -> str:
    if not (version := registration.client_version(dict(os.environ))):
        raise Lack("`claude` is not on the PATH. The hooks will work once Claude Code is installed.")
    return f"Claude Code {'.'.join(map(str, version))}"


def _settings_files(env: Env) -> dict[Path, config.Json]:
    return {file: config.read(file) for file in config.files(env, repo.project_at(Path.cwd()).root)}


def _handlers(env: Env) -> dict[str, list[str]]:
    found = (each for data in _settings_files(env).values() for each in registration.registered(data))
    return {event: registration.words_of(handler) for event, handler in found}


def _hooks(env: Env) -> str:
    files, handlers = _settings_files(env), _handlers(env)
    if off := [file for file, data in files.items() if data.get("disableAllHooks")]:
        raise UserError(f"`disableAllHooks` is set in {off[0]}, so Phoenix never runs.")
    if relay.is_disabled(env):
        raise Lack("PHOENIX_DISABLE is set, so every hook is silent.")
    if not handlers and any(map(config.enables_plugin, files.values())):
        return "through the plugin"
    wanted = registration.hooks(registration.client_version(dict(os.environ)), env)
    if missing := [event for event in wanted if event not in handlers]:
        raise UserError(f"Not registered{' for ' + ', '.join(missing) if handlers else ''}. {_MEND}")
    for program in {words[0] for words in handlers.values()}:
        needed = launcher.needs(Path(program)) if launcher.is_one(program) else [Path(program)]
        if gone := [path for path in needed if not path.exists()]:
            raise UserError(f"The hooks name {gone[0]}, which is gone. {_MEND}")
    holders = [str(file) for file, data in files.items() if any(registration.registered(data))]
    return f"{count(len(handlers), 'event')}, in {' and '.join(holders)}"


def _configuration(env: Env) -> str:
    chosen = settings.load(env, repo.project_at(Path.cwd()).root)
    if chosen.problems:
        raise UserError(" ".join(chosen.problems))
    if chosen.excludes(Path.cwd()):
        raise Lack("This folder is excluded, so its sessions are not read.")
    return f"profile {chosen.profile}"


def _store(env: Env) -> str:
    keeper, mended = SessionManager(data_home(env)), ""
    try:
        keeper.database.check()
    except Damaged as damage:
        mended = f"{damage} "
    restored = upkeep.rebuild_all(keeper, repo.project_at(Path.cwd()), env)
    detail = f"{count(len(keeper.sessions.find()), 'session')} in {keeper.home}"
    keeper.database.close()
    if mended or restored:
        raise Lack(f"{mended}{count(restored, 'session')} restored from checkpoints; {detail}")
    return detail


def _round_trip(env: Env) -> str:
    """Run the registered hooks on a tiny session, in a scratch store on the same disk."""
    handlers = _handlers(env)
    with tempfile.TemporaryDirectory(dir=private_folder(data_home(env) / "run")) as scratch:
        folder, session_id = Path(scratch), str(uuid.uuid4())
        writer = Writer(folder / "transcript.jsonl", session_id, folder, time.time())
        writer.user(f"Fix the harbour's tide table. {_TRIAL_RULE}")
        writer.assistant("I will start with the parser.")
        trial = {"PATH": env.get("PATH", ""), "HOME": scratch, "PHOENIX_DAEMON": "false"}
        payload = {"session_id": session_id, "transcript_path": str(writer.path), "cwd": scratch}
        for event, more in (("SessionEnd", {}), ("SessionStart", {"source": "startup", "session_id": "next"})):
            words = handlers.get(event) or registration.command(registration.SCRIPTS[event])
            given = json.dumps(payload | more | {"hook_event_name": event})
            try:
                said = subprocess.run(words, input=given, env=trial, capture_output=True, text=True, timeout=60).stdout
            except (OSError, subprocess.TimeoutExpired):
                raise UserError(f"The {event} hook could not be run. {_MEND}") from None
        if not list(folder.rglob("*.phoenix.yaml")) or _TRIAL_RULE not in said:
            raise UserError(f"A trial rule did not come back in the next session's note. {said[:300]} {_MEND}")
    return "a checkpoint was written, and its rule came back at the next start"


def _daemon(env: Env) -> str:
    if facts := control.ask(env):
        return f"running, pid {facts['pid']}"
    if control.is_running(env) or (control.run_folder(env) / control.FAILED).exists():
        raise Lack("It does not answer, so hooks do the work themselves, more slowly. Try `phoenix daemon start`.")
    return "not running; the next hook starts it" if settings.load(env).daemon else "switched off"


def _git(env: Env) -> str:
    if not (version := repo.git(Path.cwd(), env, "version")):
        raise Lack("There is no git, so notes cannot say what changed in a repository.")
    return version.strip()


def _vocabulary(env: Env) -> str:
    if not tokens.has_vocabulary(env):
        raise Lack("Not downloaded: a calibrated estimate counts tokens. `phoenix download` fetches it.")
    return "tokens are counted with tiktoken"


def _recall(env: Env) -> str:
    if problem := model.problem(env):
        raise Lack(problem[0].upper() + problem[1:])
    return "by keywords and by meaning"


def _command(env: Env) -> str:
    if not (found := shutil.which("phoenix", path=env.get("PATH", ""))):
        raise Lack("`phoenix` is not on the PATH. After `make install`, add ~/.local/bin to it.")
    if not shutil.which(launcher.MARK, path=Path(found).resolve().parent):
        raise Lack(f"{found} is another program. Use `{launcher.MARK}` for this one.")
    return found


def _failures(env: Env) -> str:
    if warnings := SessionManager(data_home(env)).errors.take(at_start=True):
        raise Lack(" ".join(warnings))
    return "none waiting"


_CHECKS: dict[str, Callable[[Env], str]] = {
    "client": _client,
    "hooks": _hooks,
    "settings": _configuration,
    "store": _store,
    "round trip": _round_trip,
    "daemon": _daemon,
    "git": _git,
    "vocabulary": _vocabulary,
    "recall": _recall,
    "command": _command,
    "warnings": _failures,
}
