"""Takes in transcripts that no hook has followed. Doing it again, or after an interruption, adds only what is new."""

import os
import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from phoenix import settings
from phoenix.hosts import Host, host_of, opening
from phoenix.memory import indexing, memories
from phoenix.model import Event, Session
from phoenix.paths import Env
from phoenix.session import OpenSession, SessionManager
from phoenix.session.sync import stretches
from phoenix.store import purge
from phoenix.store.erased import is_erased
from phoenix.store.sessions import Conflict

Outcome = Literal["imported", "unchanged", "excluded", "erased", "unreadable"]
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True, slots=True)
class Head:
    """What the first rows of a transcript tell."""

    folder: str
    session_id: str
    first: Event


def history(manager: SessionManager, env: Env, project: str | None) -> list[Path]:
    """Return the hosts' transcripts: those of one project, with its worktrees, or all."""
    found = [path for host in manager.hosts for path in host.history(env, settings.load(env).exclude)]
    return [path for path in found if project is None or _project_of(manager, path) == project]


def _project_of(manager: SessionManager, path: Path) -> str:
    try:
        head = _head(host_of(manager.hosts, path), path)
    except OSError:
        return ""
    return manager.project_at(head.folder).key if head and head.folder else ""


def _head(host: Host, path: Path) -> Head | None:
    cursor, first = opening(host.transcript(str(path)), final=True)
    return Head(cursor.folder, cursor.session_id, first) if first else None


def take_in(manager: SessionManager, path: Path, env: Env, fallback: Path) -> Outcome:
    """Import one file. `fallback` is its project's folder if its rows name none."""
    try:
        if not (head := _head(host_of(manager.hosts, path), path)):
            return "unreadable"
        folder = head.folder if "\0" not in head.folder and head.folder else str(fallback)
        if settings.load(env).excludes(folder):
            return "excluded"
        if any(is_erased(manager.home, name) for name in _names(path, head)):
            return "erased"
        return _update(manager.copy_of(_session_of(manager, path, head, folder)), path, env)
    except OSError:
        return "unreadable"


def stored_id(manager: SessionManager, path: Path) -> str:
    """Return the id of the stored session that a file belongs to, or nothing."""
    head = _head(host_of(manager.hosts, path), path)
    name = _session_of(manager, path, head, os.sep).id if head else ""
    return name if manager.sessions.revision(name) else ""


def _session_of(manager: SessionManager, path: Path, head: Head, folder: str) -> Session:
    """Return the stored session that the file belongs to, or a new one."""
    name, *others = _names(path, head)
    session, host = manager.load(name), host_of(manager.hosts, path)
    if session and others and not _is_of(host, session, path):  # masked or repeated ids
        session = manager.load(name := others[0])
    project, created = manager.project_at(folder), head.first.at or path.stat().st_mtime
    root = str(project.root)
    return session or Session(
        id=name, host=host.name, project=project.key, folder=root, state="imported", created=created
    )


def _update(opened: OpenSession, path: Path, env: Env) -> Outcome:
    session, before = opened.session, opened.session.cursor.offset
    session.env = env
    if opened.is_off:
        return "excluded"
    if session.state != "imported":  # the hooks keep it, and memory may only lag behind
        if opened.transcript.end() is None:
            session.transcript = str(path)
        indexing.index(opened)
        return "unchanged"
    session.transcript = str(path)
    if not before and opened.project.git:
        opened.manager.register(opened.project, env)
    with suppress(Conflict):  # a hook has taken it over
        _read(opened)
    if opened.is_off:
        with opened.manager.database.write(30) as db:
            purge.delete_sessions(db, [session.id])  # the stretches before the row that said so
        return "excluded"
    return "imported" if session.cursor.offset != before else "unchanged"


def _read(opened: OpenSession) -> None:
    """Memory takes the items a stretch at a time, since a long session's ledger lets go of the lesser ones."""
    manager, session = opened.manager, opened.session
    revision = manager.sessions.revision(session.id)
    for stretch in stretches(opened, final=opened.transcript.is_complete()):
        indexing.index(opened, stretch=stretch)
        with manager.database.read() as db:
            session.active = memories.last_said(db, session.id) or session.created
        if is_erased(manager.home, session.id):
            return
        revision = manager.sessions.save(session, revision, 30)


def _names(path: Path, head: Head) -> list[str]:
    """Return the client's id of the session, if the file or its rows have one, and an id made from its first row."""
    given = [name for name in (path.stem, head.session_id) if _UUID.fullmatch(name)][:1]
    return [*given, str(uuid.uuid5(uuid.NAMESPACE_OID, repr(head)))]


def _is_of(host: Host, session: Session, path: Path) -> bool:
    same_name = Path(session.transcript).name == path.name and path.stem == session.id
    return same_name or session.transcript == str(path) or host.transcript(str(path)).continues(session.cursor)
