"""`phoenix doctor`: checks the installation end to end."""

import os
import shutil
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from phoenix import app, projects, repo, settings
from phoenix.cli.common import installed_hosts
from phoenix.cli.output import add_json, emit
from phoenix.daemon import control
from phoenix.errors import Shortfall, UserError
from phoenix.hosts import Host, Installer
from phoenix.maintenance import rebuilding
from phoenix.memory import model
from phoenix.monitor import tokens
from phoenix.paths import Env, data_home, relay
from phoenix.scribe import asking, spending
from phoenix.session import privacy
from phoenix.store.database import Damaged
from phoenix.store.erased import is_erased
from phoenix.store.errorlog import ErrorLog
from phoenix.text import ago, count


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    env = relay.passed_on(dict(os.environ))
    project = projects.project_at(Path.cwd(), data_home(env))
    checks: dict[str, Callable[[], str]] = {}
    for host in installed_hosts(project):
        installer = host.installer(dict(os.environ), project)
        own: dict[str, Callable[[], str]] = {**installer.checks, "sessions": partial(_sessions, host, installer, env)}
        prefix = "" if host is app.host() else f"{host.name} "
        checks |= {prefix + name: check for name, check in own.items()}
    checks |= {name: partial(check, env) for name, check in _CHECKS.items()}
    results = []
    for name, check in checks.items():
        try:
            status, detail = "ok", check()
        except Shortfall as lack:
            status, detail = "warning", str(lack)
        except (UserError, OSError) as error:
            status, detail = "failed", str(error)
        results.append({"check": name, "status": status, "detail": detail})
    width = max(map(len, checks)) + 2
    lines = (f"{each['status']:9}{each['check']:{width}}{each['detail']}" for each in results)
    emit(args.json, results, "\n".join(lines))
    return int(any(each["status"] == "failed" for each in results))


def _configuration(env: Env) -> str:
    chosen = settings.load(env, projects.project_at(Path.cwd(), data_home(env)).root)
    if chosen.problems:
        raise UserError(" ".join(chosen.problems))
    if chosen.excludes(Path.cwd()):
        raise Shortfall("This folder is excluded, so its sessions are not read.")
    return f"profile {chosen.profile}"


def _store(env: Env) -> str:
    manager, mended = app.session_manager(env), ""
    try:
        manager.database.check()
    except Damaged as damage:
        mended = f"{damage} "
    restored = rebuilding.rebuild_all(manager, projects.project_at(Path.cwd(), data_home(env)), env)
    detail = f"{count(len(manager.sessions.find()), 'session')} in {manager.home}"
    manager.database.close()
    if mended or restored:
        raise Shortfall(f"{mended}{count(restored, 'session')} restored from checkpoints; {detail}")
    return detail


def _sessions(host: Host, installer: Installer, env: Env) -> str:
    """Notice silence, whatever its cause: sessions that the host recorded and no hook saw."""
    chosen = settings.load(env)
    kept_since = time.time() - chosen.keep_days * 86400
    with closing(app.session_manager(env)) as manager:

        def is_explained(session_id: str, folder: str) -> bool:
            is_known = bool(manager.sessions.revision(session_id))
            return is_known or is_erased(manager.home, session_id) or chosen.excludes(folder)

        history = host.history(env, chosen.exclude)
        recent = [path for path in history if host.transcript(str(path)).modified() > kept_since]
        unseen = installer.unseen(recent, is_explained)
    if unseen:
        raise Shortfall(
            f"No hook saw the latest session of {count(len(unseen), 'folder')}, such as {unseen[0]}. "
            f"A policy, a flag or an untrusted folder can keep {host.title} from running hooks. "
            "`phoenix import` in that folder catches up."
        )
    return "none has gone unseen since the install"


def _excluded(env: Env) -> str:
    with closing(app.session_manager(env)) as manager:
        if notice := privacy.excluded_notice(manager, env):
            raise Shortfall(notice)
    return "nothing is stored of an excluded folder"


def _daemon(env: Env) -> str:
    if facts := control.ask(env):
        return f"running, pid {facts['pid']}"
    if control.is_running(env) or (control.run_folder(env) / control.FAILED).exists():
        raise Shortfall("It does not answer, so hooks do the work themselves, more slowly. Try `phoenix daemon start`.")
    return "not running; the next hook starts it" if settings.load(env).daemon else "switched off"


def _git(env: Env) -> str:
    if not (version := repo.git(Path.cwd(), env, "version")):
        raise Shortfall("There is no git, so notes cannot say what changed in a repository.")
    return version.strip()


def _vocabulary(env: Env) -> str:
    if not tokens.has_vocabulary(env):
        raise Shortfall("Not downloaded: a calibrated estimate counts tokens. `phoenix download` fetches it.")
    return "tokens are counted with tiktoken"


def _recall(env: Env) -> str:
    if problem := model.problem(env):
        raise Shortfall(problem[0].upper() + problem[1:])
    return "by keywords and by meaning"


def _scribe(env: Env) -> str:
    """Check all that can be checked without a request."""
    home = data_home(env)
    project = projects.project_at(Path.cwd(), home)
    chosen = settings.load(env, project.root)
    if chosen.scribe == "off":
        return "off; `phoenix scribe on` lets a model read the dialogue"
    spent = spending.read(home)
    summary = f"{chosen.scribe}; today {spent.today.summary()}"
    try:
        for host in installed_hosts(project):
            asking.Scribe(chosen, host, dict(os.environ), home).check()
    except asking.ScribeFailure as failure:
        raise Shortfall(f"{summary}. {failure}") from None
    if spent.failures_in_a_row and spent.last_failure:
        raise Shortfall(f"{summary}. It failed {ago(spent.last_failure.at)}: {spent.last_failure.cause}")
    return summary


def _command(env: Env) -> str:
    if not (found := shutil.which("phoenix", path=env.get("PATH", ""))):
        raise Shortfall("`phoenix` is not on the PATH. After `make install`, add ~/.local/bin to it.")
    if not shutil.which("phoenix-sessions", path=Path(found).resolve().parent):
        raise Shortfall(f"{found} is another program. Use `phoenix-sessions` for this one.")
    return found


def _failures(env: Env) -> str:
    if warnings := ErrorLog(data_home(env)).take(at_start=True):
        raise Shortfall(" ".join(warnings))
    return "none waiting"


_CHECKS: dict[str, Callable[[Env], str]] = {
    "settings": _configuration,
    "store": _store,
    "excluded": _excluded,
    "daemon": _daemon,
    "git": _git,
    "vocabulary": _vocabulary,
    "recall": _recall,
    "scribe": _scribe,
    "command": _command,
    "warnings": _failures,
}
