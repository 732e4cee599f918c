"""Rebuilds from the checkpoints what a lost store knew."""

from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.model import Project
from phoenix.paths import Env
from phoenix.session import SessionManager
from phoenix.session.recovery import revived
from phoenix.store import checkpoints
from phoenix.store.database import Unusable


def rebuild(manager: SessionManager, project: Project, env: Env, *, most: int | None = None) -> int:
    """Restore the project's sessions that have a checkpoint newer than the store's state. Returns how many.

    A hook restores the `most` recent ones, once; `doctor` restores all.
    """
    if most and manager.sessions.knows(project.key):
        return 0
    places = {checkpoints.own_folder(manager.home, project.key), checkpoints.folder(manager.home, project)}
    files = sorted(
        (file for place in places for file in place.glob(f"*{checkpoints.SUFFIX}")), key=lambda f: -f.stat().st_mtime
    )
    known = {each.file: each for each in manager.sessions.find(project=project.key)}
    due = [each for each in files if most or str(each) not in known][:most]
    restored = sum(_restore(manager, project, file, env) for file in due)
    with suppress(Unusable):  # it is locked: the next start looks again
        manager.sessions.learn(project.key)
    return restored


def _restore(manager: SessionManager, project: Project, file: Path, env: Env) -> bool:
    with suppress(UserError):
        document = checkpoints.load(file)
        if not (document.origin and document.origin.project == project.key and document.session_id):
            return False  # it came with the repository
        revision, stored = manager.sessions.revision(document.session_id), manager.load(document.session_id)
        if not stored or len(stored.history) < len(document.history):
            manager.sessions.save(revived(manager, document, file, env), revision)
            return True
    return False


def rebuild_all(manager: SessionManager, here: Project, env: Env) -> int:
    others = [folder for folder in manager.home.glob("projects/*") if folder.name != here.key]
    return sum(rebuild(manager, project, env) for project in [here, *(Project(f.name, f.name, f) for f in others)])
