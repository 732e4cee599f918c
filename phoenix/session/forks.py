"""Forks. The client does not name a fork's original, but copies its rows: all, or those from its last summary on."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import filterfalse

from phoenix.hosts import opening
from phoenix.ledger.inheritance import inherit
from phoenix.model import (
    Compacted,
    Cursor,
    Event,
    Place,
    Report,
    RepoState,
    Rewind,
    Session,
    Summary,
    SwitchedOff,
    Usage,
)
from phoenix.session import privacy
from phoenix.session.opened import OpenSession
from phoenix.store.erased import erased_rows, is_erased, mark_erased

_CANDIDATES = 20
_UNTIL = "until:"
_WORDLESS = (Compacted, Place, Rewind, SwitchedOff, Usage)


def link(opened: OpenSession, *, by_client: bool = False) -> RepoState | None:
    """Give a fork what its rows lack of its original's ledger, and return what that one last saw of the repository.

    Call it before the fork's transcript is read. While that is not yet on the disk, `session.forking` stays set.
    `by_client` also takes the last session of the same client for the original, as it is after /branch.
    """
    session, manager, (cursor, _) = opened.session, opened.manager, opening(opened.transcript)
    session.forking = not cursor.rows
    if not (original := _original(opened, cursor.first, session.client if by_client else 0)):
        return None
    if original.gaps or original.off:  # its lines are not the fork's, so all that was copied stays unread
        _pass_over_copy(opened, original)
    is_partial = bool(session.gaps) or (
        cursor.first != "" and cursor.first == original.cursor.summary != original.cursor.first
    )
    session.ancestors = [*original.ancestors[-20:], original.id] if is_partial else original.ancestors
    if not is_partial:
        _copy_readings(opened, original)
    session.rules_seen = original.rules_seen
    session.lineage, session.forking = [*original.lineage[-50:], original.id], False
    if session.ancestors and manager.sessions.revision(parent := session.ancestors[-1]):
        manager.flush(parent)  # the daemon saves a few seconds late
        session.ledger = inherit(manager.peek(parent).bequest(), parent)
    return original.repo


def _copy_readings(fork: OpenSession, original: Session) -> None:
    """Give a fork the readings of the rows that it has copied, at the lines that those have there."""
    files, session = fork.manager.readings, fork.session
    stored = files.read(original.project, original.id)
    if not stored or fork.is_copy or not fork.transcript.end() or files.read(session.project, session.id):
        return
    lines, since = {event.row: event.line for event in fork.transcript.read(Cursor()) if event.row}, 0
    for reading in (each.model_copy(deep=True) for each in stored if each.row in lines):
        reading.since, reading.until = since, lines[reading.row]
        reading.add = [each for each in reading.add if each.row in lines]
        reading.end = [each for each in reading.end if each.row in lines]
        for anchor in (*reading.add, *reading.end):
            anchor.line = lines[anchor.row]
        since = reading.until if reading.by == "scribe" else since
        files.append(session.project, session.id, reading)


def _pass_over_copy(fork: OpenSession, original: Session) -> None:
    fork.switch_off(0)
    if not original.off:
        fork.switch_on()


def _original(fork: OpenSession, first_row: str, client: int) -> Session | None:
    """Return the latest other session that has this row as its first or its summary, or that this client ran."""
    listed = fork.manager.sessions.find(_CANDIDATES, project=fork.session.project) if first_row or client else []
    for other in (fork.manager.peek(each.id).session for each in listed if each.id != fork.session.id):
        if (first_row and first_row in (other.cursor.first, other.cursor.summary)) or other.client == client != 0:
            return other
    return None


def bar(opened: OpenSession) -> set[str]:
    """Keep the rows of an erased session out of its forks. Returns the rows at which those can start.

    What it copied from an original that is still there stays that one's.
    """
    manager, session = opened.manager, opened.session
    rows, openings = _rows(opened)
    for original in filter(None, map(manager.load, session.lineage[-1:])):
        if not is_erased(manager.home, original.id):
            rows -= _rows(manager.copy_of(original))[0]
    if not rows and opened.transcript.end() is None:  # then only their time tells its rows in a fork
        rows = {f"{_UNTIL}{max([session.active, *(item.at for item in session.ledger.items)]) + 1}"}
    mark_erased(manager.home, session.id, rows, openings)
    return openings


def _rows(opened: OpenSession) -> tuple[set[str], set[str]]:
    """All rows that have events, and the first and the summaries among them."""
    rows, openings, cursor = set(), set(), Cursor()
    with suppress(OSError):
        for event in opened.transcript.read(cursor, final=True) if opened.transcript.end() else ():
            rows.add(event.row)
            if isinstance(event, Summary):
                openings.add(event.row)
    return _ids(rows), _ids({*openings, cursor.first, opened.session.cursor.first})


def _ids(rows: set[str]) -> set[str]:
    """Published transcripts have one masked id for all rows."""
    return {row for row in rows if len(row) == 36}


def sieve(opened: OpenSession) -> Callable[[list[Event]], list[Event]]:
    """Return a filter that drops the gaps, the history of erased sessions, and the summaries that would retell them."""
    first = opened.session.cursor.first or opening(opened.transcript)[0].first
    if not (erased := erased_rows(opened.manager.home, first)):
        return partial(privacy.outside_gaps, opened.session)
    until = max((float(row.removeprefix(_UNTIL)) for row in erased if row.startswith(_UNTIL)), default=-1)
    retold = first in erased or until > 0

    def is_erased_event(event: Event) -> bool:
        is_copied = event.row in erased or event.at <= until
        return (is_copied and not isinstance(event, _WORDLESS)) or (retold and isinstance(event, Summary | Report))

    return lambda events: list(filterfalse(is_erased_event, privacy.outside_gaps(opened.session, events)))
