"""Gives the sessions that an earlier release indexed their commands and changed files, and leaves the rest alone."""

import time
from collections.abc import Iterator

from phoenix.memory import activity, episodes, memories
from phoenix.memory.records import ACTIVITY, Memory, Progress
from phoenix.session import OpenSession, SessionManager, forks
from phoenix.store.erased import is_erased

_SLICE = 1 << 23  # bytes read at a time
_PACE = 50_000_000  # bytes that can be read in a second


def work_off(manager: SessionManager, project: str | None, seconds: float) -> None:
    """Read the waiting sessions that fit into about so many seconds, the latest first."""
    deadline = time.monotonic() + seconds
    query = """SELECT id FROM backlog CROSS JOIN sessions ON session = id
        WHERE NOT tried AND (?1 IS NULL OR project = ?1) ORDER BY active DESC"""
    with manager.database.read() as db:
        names = [row[0] for row in db.execute(query, (project,))]
    for name in names:
        session = manager.load(name) if time.monotonic() < deadline else None
        if session and session.cursor.offset < seconds * _PACE:
            read_again(manager.copy_of(session), min(seconds, 5))


def read_again(opened: OpenSession, timeout: float) -> None:
    """Add a waiting session's commands and files. Without its transcript it waits for `phoenix import` to bring one."""
    manager, session = opened.manager, opened.session
    with manager.database.read() as db:
        if not db.execute("SELECT 1 FROM backlog WHERE session = ?", (session.id,)).fetchone():
            return
        reached = memories.progress(db, session.id).cursor
    transcript = opened.transcript
    is_readable = not opened.is_off and transcript.end() is not None and transcript.continues(reached)
    found = activity.collapsed(_activity(opened, reached.offset)) if is_readable else []
    with manager.database.write(timeout) as db:
        if not is_readable:
            db.execute("UPDATE backlog SET tried = 1 WHERE session = ?", (session.id,))
        elif not is_erased(manager.home, session.id):
            memories.put(db, found)
            db.execute("DELETE FROM backlog WHERE session = ?", (session.id,))


def _activity(opened: OpenSession, end: int) -> Iterator[Memory]:
    progress, sieve, start = Progress(), forks.sieve(opened), -1
    while start < progress.cursor.offset < end:
        start = progress.cursor.offset
        events = sieve(list(opened.transcript.read(progress.cursor, most=min(end - start, _SLICE))))
        yield from (each for each in episodes.observe(progress, events, opened.session) if each.kind in ACTIVITY)
