"""Keeps the store whole: a daily backup, and rebuilding from the checkpoints what a lost store knew."""

import time
from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts import process
from phoenix.lifecycle import recall
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Checkpoint, Ledger, Origin, Project, RepoState, Session
from phoenix.paths import Env
from phoenix.render.checkpoint import ledger_of
from phoenix.store import checkpoints
from phoenix.store.database import Unusable

_DAY = 86400


def daily(keeper: SessionManager, env: Env) -> None:
    backup = keeper.database.backup
    # A stand-in holds a few sessions: its copy would replace a backup of them all.
    if keeper.is_stand_in or (backup.exists() and 0 <= time.time() - backup.stat().st_mtime < _DAY):
        return
    recall.prune(keeper, env)
    keeper.database.back_up()
    for draft in [*keeper.home.glob(".*.tmp"), *keeper.home.glob("projects/*/sessions/.*.tmp")]:  # of killed writers
        if time.time() - draft.stat().st_mtime > _DAY:
            draft.unlink()


def rebuild(keeper: SessionManager, project: Project, env: Env, *, most: int | None = None) -> int:
    """Restore the project's sessions that have a checkpoint newer than the store's state. Returns how many.

    A hook restores the `most` recent ones, once; `doctor` restores all.
    """
    if most and keeper.sessions.knows(project.key):
        return 0
    places = {checkpoints.own_folder(keeper.home, project.key), checkpoints.folder(keeper.home, project)}
    files = sorted(
        (file for place in places for file in place.glob(f"*{checkpoints.SUFFIX}")), key=lambda f: -f.stat().st_mtime
    )
    known = {each.file: each for each in keeper.sessions.find(project=project.key)}
    restored = 0
    for file in [each for each in files if most or str(each) not in known][:most]:
        with suppress(UserError):
            document = checkpoints.load(file)
            if not (document.origin and document.origin.project == project.key and document.session_id):
                continue  # it came with the repository
            stored = keeper.sessions.load(document.session_id)
            if not stored or len(stored.history) < len(document.history):
                keeper.sessions.save(_revived(keeper, document, file, env))
                restored += 1
    with suppress(Unusable):  # it is locked: the next start looks again
        keeper.sessions.learn(project.key)
    return restored


def rebuild_all(keeper: SessionManager, here: Project, env: Env) -> int:
    others = [folder for folder in keeper.home.glob("projects/*") if folder.name != here.key]
    return sum(rebuild(keeper, project, env) for project in [here, *(Project(f.name, f.name, f) for f in others)])


def _revived(keeper: SessionManager, document: Checkpoint, file: Path, env: Env) -> Session:
    assert document.origin
    running = document.trigger not in ("session_end", "crash") and process.is_running(document.origin.client, "")
    ledger = ledger_of(document)
    ledger.items = [item for item in ledger.items if not item.pinned]  # the curation file has those
    session = Session(
        id=document.session_id,
        **document.origin.model_dump(include=set(Origin.model_fields)),
        state="live" if running else "ended" if document.trigger == "session_end" else "crashed",
        env=env,
        created=document.created.timestamp() if document.created else 0,
        active=document.updated.timestamp() if document.updated else file.stat().st_mtime,
        operator=document.operator,
        file=str(file),
        history=document.history,
        repo=RepoState(branch=document.work.branch, commit=document.work.commit),
        ledger=ledger,
        steps=1,
    )
    session.triggers.pressure = max(
        (write.cycle for write in document.history if write.trigger == "pressure"), default=0
    )
    if Path(session.transcript).is_file():  # it knows more than the checkpoint, except for what was inherited
        session.ledger = Ledger(items=[item for item in ledger.items if item.source.session])
        follow(OpenSession(keeper, session, saved=False))
    return session
