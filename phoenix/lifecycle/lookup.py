"""Finds the session, or the file, that somebody means."""

from pathlib import Path

from phoenix.errors import UserError
from phoenix.lifecycle import endings
from phoenix.lifecycle.keeper import SessionManager
from phoenix.model import Project
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import clean


def named(keeper: SessionManager, project: Project, name: str, folder: Path) -> str | Path:
    """The session that has this id, start of an id, or checkpoint file; else the path of a file from elsewhere."""
    path = folder / (name := clean(name))
    sessions = keeper.sessions
    if path.exists():
        own = sessions.find(1, file=str(path.resolve())) or sessions.find(1, file=str(path.absolute()))
        return own[0].id if own else path
    if sessions.revision(name):
        return name
    found = sessions.starting_with(name.lower()) or [
        each for each in sessions.find(project=project.key) if Path(each.file).name in (name, name + SUFFIX)
    ]
    if len(found) > 1:
        raise UserError(f"`{name}` fits several sessions: {', '.join(each.id for each in found)}.")
    if not found:
        raise UserError(f"There is no file or session `{name}`. `phoenix list` shows the sessions.")
    return found[0].id


def current(keeper: SessionManager, project: Project, running_in: str = "", *, changing: bool = False) -> str:
    """The session that a command runs in, else the project's latest; empty if there is none.

    A command that is `changing` something does not guess between live sessions.
    """
    if running_in and keeper.sessions.revision(running_in):
        return running_in
    endings.bury_dead(keeper, project=project.key)
    live = keeper.sessions.find(project=project.key, state="live")
    live = [each for each in live if each.folder == str(project.root)] or live
    if changing and len(live) > 1:
        choices = ", ".join(each.id[:8] for each in live)
        raise UserError(f"Several sessions are running here ({choices}). Name one, or type /phoenix in it.")
    if changing and live:
        return live[0].id
    known = keeper.sessions.find(50, project=project.key)
    known.sort(key=lambda each: (not each.title and not each.worked, each.folder != str(project.root)))
    return known[0].id if known else ""
