"""Forks. The client does not name a fork's original, but copies its rows: all, or those from its last summary on."""

from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from phoenix import transcript
from phoenix.errors import UserError
from phoenix.ledger.inheritance import inherit
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Compacted, Cursor, Event, Place, RepoState, Rewind, Session, Summary, SwitchedOff, Usage
from phoenix.store.erased import erased_rows, is_erased, mark_erased

_CANDIDATES = 20
_WORDLESS = (Compacted, Place, Rewind, SwitchedOff, Usage)


def link(visit: OpenSession, *, by_client: bool = False) -> RepoState | None:
    """Give a fork what its rows lack of its original's ledger, and return what that one last saw of the repository.

    Call it before the fork's transcript is read. While that is not yet on the disk, `session.forking` stays set.
    `by_client` also takes the last session of the same client for the original, as it is after /branch.
    """
    session, keeper, cursor = visit.session, visit.keeper, _opened(visit.session)
    session.forking = not cursor.rows
    if not (cursor.first or by_client):
        return None
    for listing in keeper.sessions.find(_CANDIDATES, project=session.project):
        if listing.id == session.id:
            continue
        original = keeper.peek(listing.id).session
        if (cursor.first and cursor.first in (original.cursor.first, original.cursor.summary)) or (
            by_client and original.client == session.client != 0
        ):
            partial = cursor.first and cursor.first == original.cursor.summary != original.cursor.first
            session.ancestors = [*original.ancestors[-20:], original.id] if partial else original.ancestors
            session.lineage, session.forking = [*original.lineage[-50:], original.id], False
            if session.ancestors and keeper.sessions.revision(parent := session.ancestors[-1]):
                session.ledger = inherit(keeper.peek(parent).corrected(), parent)
            return original.repo
    return None


def _opened(session: Session) -> Cursor:
    cursor, path = Cursor(), Path(session.transcript)
    if path.is_file():
        transcript.opening(path, cursor)
    return cursor


def bar(keeper: SessionManager, session: Session) -> set[str]:
    """Keep the rows of an erased session out of its forks. Returns the rows at which those can start.

    What it copied from an original that is still there stays that one's.
    """
    rows, openings = _rows(session)
    for original in filter(None, map(keeper.sessions.load, session.lineage[-1:])):
        if not is_erased(keeper.home, original.id):
            rows -= _rows(original)[0]
    mark_erased(keeper.home, session.id, rows, openings)
    return openings


def _rows(session: Session) -> tuple[set[str], set[str]]:
    """All rows that have events, and the first and the summaries among them."""
    rows, openings, cursor = set(), set(), Cursor()
    with suppress(UserError, OSError):
        for event in transcript.read_whole(Path(session.transcript), cursor):
            rows.add(event.row)
            if isinstance(event, Summary):
                openings.add(event.row)
    return _ids(rows), _ids({*openings, cursor.first, session.cursor.first})


def _ids(rows: set[str]) -> set[str]:
    """Published transcripts have one masked id for all rows."""
    return {row for row in rows if len(row) == 36}


def sieve(keeper: SessionManager, session: Session) -> Callable[[list[Event]], list[Event]]:
    """What takes the history of erased sessions out of a session's events, and the summaries that would retell it."""
    first = session.cursor.first or _opened(session).first
    if not (erased := erased_rows(keeper.home, first)):
        return lambda events: events
    retold = first in erased

    def is_erased_event(event: Event) -> bool:
        return (event.row in erased and not isinstance(event, _WORDLESS)) or (retold and isinstance(event, Summary))

    return lambda events: list(filterfalse(is_erased_event, events))
