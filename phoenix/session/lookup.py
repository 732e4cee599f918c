"""Finds the session, or the file, that somebody means."""

from pathlib import Path

from phoenix.errors import UserError
from phoenix.model import Listing, Project
from phoenix.session import edits, endings, privacy
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import clean, short_id


def named(manager: SessionManager, project: Project, name: str, folder: Path) -> str | Path:
    """Return the session that has this id, start of an id, or checkpoint file; else the path of another file."""
    path = folder / (name := clean(name))
    sessions = manager.sessions
    if path.exists():
        own = sessions.find(1, file=str(path.resolve())) or sessions.find(1, file=str(path.absolute()))
        return own[0].id if own else path
    if sessions.revision(name):
        return name
    found = sessions.starting_with(name.lower()) or _with_file(manager, project, name)
    if len(found) > 1:
        raise UserError(f"`{name}` fits several sessions: {', '.join(each.id for each in found)}.")
    if not found:
        raise UserError(f"There is no file or session `{name}`. `phoenix list` shows the sessions.")
    return found[0].id


def _with_file(manager: SessionManager, project: Project, name: str) -> list[Listing]:
    return [
        each for each in manager.sessions.find(project=project.key) if Path(each.file).name in (name, name + SUFFIX)
    ]


def current(manager: SessionManager, project: Project, running_in: str = "", *, changing: bool = False) -> str:
    """Return the session that a command runs in, else the project's latest; empty if there is none.

    A command that is `changing` something does not guess between live sessions.
    """
    if running_in and manager.sessions.revision(running_in):
        return running_in
    endings.finalize_crashed_sessions(manager, project=project.key)
    if changing and (running := _only_running(manager, project)):
        return running
    known = manager.sessions.find(50, project=project.key)
    known.sort(key=lambda each: (not each.title and not each.worked, each.folder != str(project.root)))
    return known[0].id if known else ""


def _only_running(manager: SessionManager, project: Project) -> str:
    live = manager.sessions.find(project=project.key, state="live")
    live = [each for each in live if each.folder == str(project.root)] or live
    if len(live) > 1:
        choices = ", ".join(short_id(each.id) for each in live)
        raise UserError(f"Several sessions are running here ({choices}). Name one, or type /phoenix in it.")
    return live[0].id if live else ""


def up_to_date(opened: OpenSession) -> OpenSession:
    """Return the session with its latest rows and any hand edit taken in."""
    if opened.session.state == "live":
        sync_transcript(opened)
    edits.absorb(opened)
    return opened


def spoken_in(manager: SessionManager, project_key: str, most: int = 200) -> list[OpenSession]:
    """Return up-to-date copies of the project's latest sessions in which the user spoke."""
    endings.finalize_crashed_sessions(manager, project_key)
    stored = (manager.load(each.id) for each in manager.sessions.find(most, project=project_key))
    copies = (up_to_date(manager.copy_of(session)) for session in stored if session)
    return [
        opened
        for opened in copies
        if opened.session.ledger.turn and not privacy.is_excluded(opened.session, opened.settings)
    ]
