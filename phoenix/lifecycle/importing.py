"""Takes in transcripts that no hook has followed. Doing it again, or after an interruption, adds only what is new."""

import re
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from phoenix import repo, settings, transcript
from phoenix.lifecycle import indexing
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.memory import memories
from phoenix.model import Cursor, Event, Session
from phoenix.paths import Env, client_config, data_home
from phoenix.store import purge
from phoenix.store.erased import is_erased

Outcome = Literal["imported", "unchanged", "excluded", "erased", "unreadable"]

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True, slots=True)
class Head:
    """What the first rows of a transcript tell."""

    folder: str
    session_id: str
    first: Event


def transcripts_in(folder: Path) -> list[Path]:
    """A subagent's own file is left out: what it found is in its parent's."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".jsonl" and path.is_file())
    return sorted(path for path in found if path.parent.name != "subagents" and not path.name.startswith("agent-"))


def history(env: Env, project: str | None) -> list[Path]:
    """The client's transcripts: those of one project, with its worktrees, or all. Excluded folders' are not opened."""
    hidden = {re.sub(r"[^a-zA-Z0-9]", "-", folder) for folder in settings.load(env).exclude}  # as the client names them
    found = [path for path in transcripts_in(client_config(env) / "projects") if path.parent.name not in hidden]
    return [path for path in found if project is None or _project_of(path) == project]


def _project_of(path: Path) -> str:
    try:
        head = _head(path)
    except OSError:
        return ""
    return repo.project_at(head.folder).key if head and head.folder else ""


def _head(path: Path) -> Head | None:
    cursor = Cursor()
    first = transcript.opening(path, cursor, final=True)
    return Head(cursor.folder, cursor.session_id, first) if first else None


def take_in(path: Path, env: Env, fallback: Path) -> Outcome:
    """Import one file. `fallback` is its project's folder if its rows name none."""
    keeper = SessionManager(data_home(env))
    try:
        with transcript.as_utf8(path) as readable:
            return _take_in(keeper, path, readable, env, fallback)
    except OSError:
        return "unreadable"
    finally:
        keeper.database.close()


def _take_in(keeper: SessionManager, path: Path, readable: Path, env: Env, fallback: Path) -> Outcome:
    if not (head := _head(readable)):
        return "unreadable"
    folder = head.folder if "\0" not in head.folder and head.folder else str(fallback)
    names = _names(path, head)
    if settings.load(env).excludes(folder):
        return "excluded"
    if any(is_erased(keeper.home, name) for name in names):
        return "erased"
    session = keeper.sessions.load(names[0])
    if session and not _is_of(session, path, readable):  # masked or repeated ids
        names.pop(0)
        session = keeper.sessions.load(names[0])
    if session and session.off:
        return "excluded"
    if session and session.state != "imported":  # the hooks keep it, and memory may only lag behind
        session.transcript = session.transcript if Path(session.transcript).is_file() else str(readable)
        indexing.index(keeper, session)
        return "unchanged"
    if not session:
        project, at = repo.project_at(folder), head.first.at or path.stat().st_mtime
        session = Session(id=names[0], project=project.key, folder=str(project.root), state="imported", created=at)
    before = session.cursor.offset
    session.env, session.transcript = env, str(readable)
    _fold(keeper, session, path)
    if session.off:
        with keeper.database.write(30) as db:
            purge.delete_sessions(db, [session.id])  # the stretches before the row that said so
        return "excluded"
    return "imported" if session.cursor.offset != before else "unchanged"


def _fold(keeper: SessionManager, session: Session, path: Path) -> None:
    """Memory takes the items a stretch at a time, since a long session's ledger lets go of the lesser ones."""
    revision, readable, done = keeper.sessions.revision(session.id), session.transcript, False
    final = _is_complete(Path(readable))
    while not done:
        stretch = indexing.Stretch()
        done = follow(OpenSession(keeper, session, saved=False), final=final, stretch=stretch)
        if session.off:
            return
        indexing.index(keeper, session, stretch=stretch)
        with keeper.database.write(30) as db:
            session.active = memories.last_said(db, session.id) or session.created
            memories.name_transcript(db, session.id, str(path))
        if keeper.sessions.revision(session.id) != revision or is_erased(keeper.home, session.id):
            return  # a hook has taken it over
        revision = keeper.sessions.save(session.model_copy(update={"transcript": str(path)}), 30)


def _names(path: Path, head: Head) -> list[str]:
    """The client's id of the session, if the file or its rows have one, and an id made from its first row."""
    given = [name for name in (path.stem, head.session_id) if _UUID.fullmatch(name)][:1]
    return [*given, str(uuid.uuid5(uuid.NAMESPACE_OID, repr(head)))]


def _is_of(session: Session, path: Path, readable: Path) -> bool:
    same_name = Path(session.transcript).name == path.name and path.stem == session.id
    return same_name or session.transcript == str(path) or transcript.continues(readable, session.cursor)


def _is_complete(path: Path) -> bool:
    """A running client may be halfway through the last line."""
    with path.open("rb") as file:
        file.seek(-1, 2)
        return file.read() in b"}\n"
