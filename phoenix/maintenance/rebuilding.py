"""Rebuilds from the checkpoints what a lost store knew."""

import os
from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.model import Checkpoint, Project
from phoenix.paths import Env
from phoenix.session import SessionManager, saving
from phoenix.session.recovery import revived
from phoenix.store import checkpoints
from phoenix.store.database import Unusable
from phoenix.store.sessions import Conflict


def rebuild(
    manager: SessionManager, project: Project, env: Env, *, most: int | None = None, after_failed_save: bool = False
) -> int:
    """Restore the project's sessions that have a checkpoint newer than the store's state. Returns how many.

    A hook restores the `most` recent ones, once; `doctor` restores all.
    """
    unsaved = manager.unsaved_mark(project.key)
    if most and manager.sessions.knows(project.key) and not (after_failed_save and unsaved.exists()):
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
        if not manager.is_stand_in:
            unsaved.unlink(missing_ok=True)
    return restored


def _restore(manager: SessionManager, project: Project, file: Path, env: Env) -> bool:
    try:
        document = checkpoints.load(file)
    except UserError:
        return False
    if not _is_ours(manager, project, file, document):
        return False
    revision, stored = manager.sessions.revision(document.session_id), manager.load(document.session_id)
    if stored and len(stored.history) >= len(document.history):
        return False
    with suppress(Conflict):
        manager.sessions.save(revived(manager, document, file, env), revision, 0.5)
    return True


def _is_ours(manager: SessionManager, project: Project, file: Path, document: Checkpoint) -> bool:
    """Whether Phoenix wrote a checkpoint here. What a file in a project says of its own origin proves nothing."""
    origin, session_id = document.origin, document.session_id
    if not (origin and origin.project == project.key and session_id):
        return False
    if file.is_relative_to(manager.home) or saving.written_mark(manager.home, project.key, session_id).exists():
        return True
    # Release 1.0.0 left no mark. A repository cannot bring a transcript that lies outside it.
    transcript = Path(os.path.realpath(origin.transcript))
    return transcript.stem == session_id and transcript.is_file() and not transcript.is_relative_to(project.root)


def rebuild_all(manager: SessionManager, here: Project, env: Env) -> int:
    others = [folder for folder in manager.home.glob("projects/*") if folder.name != here.key]
    return sum(rebuild(manager, project, env) for project in [here, *(Project(f.name, f.name, f) for f in others)])
