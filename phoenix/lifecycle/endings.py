"""A session's end, announced or not."""

import time
from pathlib import Path

from phoenix.hosts import process
from phoenix.lifecycle import recall, saving
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Ledger, Listing, Session

_SILENCE = 12 * 3600  # seconds after which a client that cannot be looked for counts as dead


def end(visit: OpenSession, *, crashed: bool = False, cleared: bool = False) -> None:
    session = visit.session
    with visit.keeper.errors.catch("transcript"):
        follow(visit, final=True)
    if crashed:
        path = Path(session.transcript)
        session.active = max(session.active, path.stat().st_mtime if path.is_file() else 0)
    else:  # later than every other, even if the clock was put back
        latest = visit.keeper.sessions.find(1, project=session.project)
        session.active = max([time.time(), *(each.active + 0.001 for each in latest)])
    session.state, session.cleared, session.messages = "crashed" if crashed else "ended", cleared, []
    if (session.ledger.turn or session.history) and not session.off:
        with visit.keeper.errors.catch("checkpoint"):
            saving.write(visit, "crash" if crashed else "session_end")
        with visit.keeper.errors.catch("recall"):
            recall.on_end(visit)
    elif not session.cursor.rows:  # all that it holds is a copy of what it inherited
        session.ledger = Ledger()


def has_died(session: Session | Listing) -> bool:
    running = process.is_running(session.client, session.client_born)
    return time.time() - session.active > _SILENCE if running is None else not running


def bury(keeper: SessionManager, session_id: str) -> None:
    """Write the checkpoint of a session whose client has died."""
    with keeper.errors.catch("crash"), keeper.visit(session_id) as visit:
        if visit.session.state == "live" and has_died(visit.session):
            end(visit, crashed=True)


def bury_dead(keeper: SessionManager, project: str, but: str = "") -> None:
    for listing in keeper.sessions.find(state="live", project=project):
        if listing.id != but and has_died(listing):
            bury(keeper, listing.id)
