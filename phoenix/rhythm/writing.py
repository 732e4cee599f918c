"""Writes a session's rhythm file beside its checkpoint, and keeps the index of their folder."""

from contextlib import AbstractContextManager
from pathlib import Path

from phoenix.errors import NewerData, UserError
from phoenix.rhythm import files, project, summary
from phoenix.rhythm.records import Indexed, RhythmIndex, SessionRhythm
from phoenix.session import OpenSession
from phoenix.store.files import locked, write_atomically


def write(opened: OpenSession) -> None:
    checkpoint = Path(opened.session.file)
    path, index = files.beside(checkpoint), checkpoint.with_name(files.INDEX)
    with _writing(opened):
        if not checkpoint.exists():  # the session was erased meanwhile
            return
        found = summary.of(opened)
        _stored(path, SessionRhythm)  # only to refuse a newer one
        write_atomically(path, found.model_dump_json(indent=1) + "\n")
        _update(index, found.session_id, summary.indexed(opened, found))


def erase(opened: OpenSession) -> None:
    """Delete the session's rhythm file, and its place in the index."""
    path = files.beside(Path(opened.session.file))
    with _writing(opened):
        path.unlink(missing_ok=True)
        if (index := path.with_name(files.INDEX)).exists():
            _update(index, opened.session.id)


def _writing(opened: OpenSession) -> AbstractContextManager[None]:
    return locked(opened.manager.home / "run" / "rhythm.lock", 2)


def _update(index: Path, session_id: str, *new: Indexed) -> None:
    before = _stored(index, RhythmIndex)
    others = [each for each in before.sessions if each.session_id != session_id] if before else []
    kept = [each for each in others if (index.parent / each.file).is_file()]
    write_atomically(index, project.index([*kept, *new]).model_dump_json(indent=1) + "\n")


def _stored(path: Path, kind: type[files.File]) -> files.File | None:
    """Return a file's content, or None for a damaged one, which is only a view. A newer one raises `NewerData`."""
    try:
        return files.load(path, kind)
    except NewerData:
        raise
    except (UserError, FileNotFoundError):
        return None
