"""Shows a change of the curation file in the sessions' checkpoints."""

from collections.abc import Iterable

from phoenix.session import edits, saving
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.store import purge


def refresh_all(manager: SessionManager, ids: Iterable[str], but: str = "") -> None:
    """Show a change to these items in the files of the sessions that hold them."""
    with manager.database.read() as db:
        holding = {session_id for name in ids for session_id in purge.mentioning(db, f'"id":"{name}"')}
    for session_id in holding - {but}:
        refresh_file(manager, session_id)


def refresh(opened: OpenSession) -> None:
    """Show a change of curation in the session's file, if it has one."""
    edits.absorb(opened)
    if opened.session.file:
        saving.write(opened, None)


def refresh_file(manager: SessionManager, session_id: str) -> None:
    """The same for a session that is not in hand, if there is one. The change itself is safe whatever happens here."""
    if session_id:
        with manager.errors.catch("checkpoint"), manager.open(session_id) as opened:
            sync_transcript(opened)
            refresh(opened)
