"""A session's end, announced or not."""

import time

from phoenix.hosts import process
from phoenix.model import Ledger, Listing, Session, is_conversation
from phoenix.session import saving
from phoenix.session.manager import SessionManager
from phoenix.session.opened import ENDLESS, OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.store.erased import mark_erased

_SILENCE = 12 * 3600  # seconds after which a client that cannot be looked for counts as dead


def end(opened: OpenSession, *, crashed: bool = False, cleared: bool = False) -> None:
    session, manager = opened.session, opened.manager
    with manager.errors.catch("transcript"):
        sync_transcript(opened, final=True)
    if session.shares_client and not crashed:
        pass  # its end is told late, perhaps after that of the session which went on with its work
    elif crashed:
        session.active = max(session.active, opened.transcript.modified())
    else:  # later than every other, even if the clock was put back
        latest = manager.sessions.find(1, project=session.project)
        session.active = max([time.time(), *(each.active + 0.001 for each in latest)])
    crashed = crashed and session.announces_end
    session.state, session.cleared, session.messages = "crashed" if crashed else "ended", cleared, []
    if (session.ledger.turn or session.history) and not opened.is_off:
        with manager.errors.catch("checkpoint"):
            saving.write(opened, "crash" if crashed else "session_end")
        manager.each_feature(lambda feature: feature.on_end(opened))
    elif session.gaps == [[0, ENDLESS]] and not is_conversation(session.project):  # which no import can reach
        # Its transcript does not say that it was off all along.
        mark_erased(manager.home, session.id)
    elif not session.cursor.rows:  # all that it holds is a copy of what it inherited
        session.ledger = Ledger()


def has_died(session: Session | Listing, *, quickly: bool = False) -> bool:
    """Whether the session's client is gone. `quickly` trusts that no other process has taken its id."""
    if not session.client:
        return time.time() - session.active > _SILENCE
    return not process.is_running(session.client, "" if quickly else session.client_born)


def finalize_if_crashed(manager: SessionManager, session_id: str) -> None:
    """Write the checkpoint of a session whose client has died."""
    with manager.errors.catch("crash"), manager.open(session_id) as opened:
        if opened.session.state == "live" and has_died(opened.session):
            end(opened, crashed=True)


def finalize_crashed_sessions(manager: SessionManager, project: str, but: str = "") -> None:
    watched = manager.held()  # the daemon has had a close look at these on its last round
    for listing in manager.sessions.find(state="live", project=project):
        if listing.id != but and has_died(listing, quickly=listing.id in watched):
            finalize_if_crashed(manager, listing.id)
