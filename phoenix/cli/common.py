"""What the commands share: where they run, which session they mean, and how they print."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from phoenix import app, projects, settings
from phoenix.cli import values
from phoenix.cli.output import warn
from phoenix.errors import UserError
from phoenix.hosts import Host
from phoenix.maintenance import rebuilding, redacting
from phoenix.model import Project, Speaker, are_sealed_off, conversation, is_conversation, is_group
from phoenix.paths import Env, data_home, relay
from phoenix.session import OpenSession, SessionManager, lookup, privacy
from phoenix.store.database import Damaged, Unusable
from phoenix.text import clean


@dataclass(frozen=True)
class Here:
    env: Env  # the variables that a hook would pass on
    manager: SessionManager
    project: Project
    settings: settings.Settings
    erasing: bool = False  # only then may the sessions of excluded folders be named

    def blank(self) -> OpenSession:
        return self.manager.blank(self.project, self.env)

    def find(self, name: str | None, *, changing: bool = False) -> str | Path:
        """A session's id, or the path of a file that is no stored session's checkpoint."""
        if name:
            return self._permitted(lookup.named(self.manager, self.project, name, Path.cwd()))
        if not (found := self.current(changing=changing)):
            raise UserError(f"No session is known in {self.project.root}. Start one there, or see `phoenix doctor`.")
        return self._permitted(found)

    def _permitted(self, found: str | Path) -> str | Path:
        if not self.erasing and found in privacy.excluded_sessions(self.manager, self.settings):
            raise UserError(f"That session's folder is excluded. {privacy.excluded_notice(self.manager, self.env)}")
        if isinstance(found, Path) and running_in() and self._is_sealed_off(found):
            raise UserError("That file belongs to another conversation or project, and nothing passes from there.")
        return found

    def _is_sealed_off(self, file: Path) -> bool:
        kept = (self.manager.home / "projects").resolve()
        folders = [folder for folder in file.resolve().parents if folder.parent == kept]
        return any(are_sealed_off(self.project.key, folder.name) for folder in folders)

    @property
    def speaker(self) -> Speaker:
        """Whose words a command's arguments are. Only the user's own terminal has the user's voice."""
        return "assistant" if running_in() else "user"

    def current(self, *, changing: bool = False) -> str:
        """Empty if the project has no session."""
        return lookup.current(self.manager, self.project, running_in(), changing=changing)

    def session_id(self, name: str | None, *, changing: bool = False) -> str:
        if isinstance(found := self.find(name, changing=changing), Path):
            raise UserError(f"{found} is not the checkpoint of a session in the store. `phoenix list` shows those.")
        return found

    def look(self, name: str | None) -> OpenSession:
        """An up-to-date private copy of a session."""
        return lookup.up_to_date(self.manager.peek(self.session_id(name)))

    @contextmanager
    def change(self, name: str | None) -> Iterator[OpenSession]:
        """An up-to-date session, saved afterwards."""
        with self.manager.open(self.session_id(name, changing=True)) as opened:
            yield lookup.up_to_date(opened)


def running_in() -> str:
    """Return the session whose shell runs this command, if any."""
    return next(filter(None, (host.surroundings(dict(os.environ))[0] for host in app.hosts())), "")


def host_here(project: Project) -> Host:
    """Return the host whose shell runs this command, or else the first that Phoenix is installed in."""
    environ = dict(os.environ)
    running = [host for host in app.hosts() if host.surroundings(environ)[0]]
    return (running or installed_hosts(project))[0]


def installed_hosts(project: Project) -> list[Host]:
    """Return the hosts that Phoenix is installed in. If there is none, the default one."""
    environ = dict(os.environ)
    return [host for host in app.hosts() if host.installer(environ, project).is_installed()] or [app.host()]


@contextmanager
def here(*, reading: bool = False, erasing: bool = False) -> Iterator[Here]:
    """Open the store for the working folder. Afterwards, do the deferred jobs and show any warnings.

    A command that is only `reading` also works where the store cannot be opened, as in the client's sandbox.
    """
    env = relay.passed_on(dict(os.environ))
    project = projects.project_at(Path.cwd(), data_home(env))
    manager, chosen = app.session_manager(env), settings.load(env, project.root)
    for problem in chosen.problems:
        warn(problem)
    waiting = manager.errors.pending()
    try:
        manager = _restored(manager, project, env, reading=reading)
        project = _own_project(manager, project) if running_in() else _or_conversation(manager, project)
        manager.sessions.asker = project.key if running_in() else ""
        yield Here(env, manager, project, chosen, erasing)
        manager.runtime.finish()
    finally:
        if manager.errors.pending() != waiting or manager.errors.unwritten:
            for warning in manager.errors.take(at_start=True):
                warn(warning)
        manager.database.close()


def _own_project(manager: SessionManager, project: Project) -> Project:
    """Return the project of the session whose shell runs the command, wherever that shell has moved."""
    own = next(iter(manager.sessions.find(id=running_in())), None)
    if not own and running_in() in (conversation.OUTSIDE, os.environ.get(conversation.VARIABLE)):
        raise UserError("Phoenix serves an agent's shell only in the owner's turns, in a conversation that it keeps.")
    if not own or own.project == project.key:
        return project
    if is_conversation(own.project):
        return projects.of_conversation(own.project, own.folder)
    return manager.project_at(own.folder)


def _or_conversation(manager: SessionManager, project: Project) -> Project:
    """Return the project, or if its folder has only conversations, the latest direct one."""
    if manager.sessions.find(1, project=project.key):
        return project
    listed = manager.sessions.find(folder=str(project.root))
    direct = next((each for each in listed if is_conversation(each.project) and not is_group(each.project)), None)
    return projects.of_conversation(direct.project, direct.folder) if direct else project


def _restored(manager: SessionManager, project: Project, env: Env, *, reading: bool) -> SessionManager:
    """Return a manager whose store agrees with the project's checkpoints."""
    try:
        if projects.place_file(manager.home, project.key).exists():  # it may have moved
            with suppress(OSError):
                manager.register(project, env)
        redacting.redact_again(manager)
        rebuilding.rebuild(manager, project, env, most=50)
    except Damaged as damage:
        warn(str(damage))
        rebuilding.rebuild(manager, project, env, most=50)
    except Unusable as problem:
        if manager.database.freeze():
            return manager
        if not reading:
            raise
        warn(f"{problem} This comes from the checkpoints.")
        rebuilding.rebuild(manager := manager.stand_in(), project, env, most=10)
    return manager


def confirm(what: str, *, yes: bool) -> None:
    """Raise `UserError` unless the user agrees to an erasure, by `--yes` or on a terminal."""
    agree(f"erase {what}, and cannot be undone", "Nothing was erased.", yes=yes)


def agree(deed: str, otherwise: str, *, yes: bool) -> None:
    """Raise `UserError` unless the user agrees. `deed` completes "This would"."""
    if yes:
        return
    if running_in() or not sys.stdin.isatty():  # nobody can be asked
        raise UserError(f"This would {deed}. Add --yes to do it.")
    print(f"This would {clean(deed)}. Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UserError(otherwise)


def add_session(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--session", type=values.name, metavar="SESSION", help="its id or the start of it; default: the current one"
    )
