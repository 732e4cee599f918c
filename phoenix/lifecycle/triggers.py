"""When a running session gets a checkpoint: under pressure, and when something crystallizes."""

import time
from functools import partial

from phoenix.attention.wells import wells
from phoenix.model import Remark, Session, is_group
from phoenix.session import OpenSession, SessionManager, gate, read_pressure, saving, sync_transcript
from phoenix.yamlio import table

CRYSTAL = 0.9  # the strength at which a well has its checkpoint
_DEBOUNCE = 60  # seconds


def tick(opened: OpenSession) -> None:
    """Read what there is time for and write any checkpoint that is due. The rest is left to the background."""
    manager, session = opened.manager, opened.session
    is_read = sync_transcript(opened, manager.runtime.read_seconds)
    if opened.is_off:
        return
    job = partial(sync_in_background, manager, session.id)
    is_deferred = manager.in_background(f"sync {session.id}", job, 0.05)
    if is_read:
        check_pressure(opened)
        if not is_deferred or session.triggers.due == "asked" or session.triggers.reported:
            check_crystals(opened)


def check_pressure(opened: OpenSession, *, announce: bool = True) -> None:
    session = opened.session
    if (
        session.triggers.pressure >= session.ledger.cycle
        or not (found := read_pressure(opened, roughly=opened.is_tick)).due
    ):
        return
    session.triggers.pressure = session.ledger.cycle
    with opened.manager.errors.catch("checkpoint"):
        path = saving.write(opened, "pressure")
        if announce:
            opened.tell(f"Phoenix: context at {found.percent:.0f}%, checkpoint saved to {path}")
            ask_for_report(opened)


def ask_for_report(opened: OpenSession) -> None:
    if opened.session.attended and opened.settings.self_report and not is_group(opened.session.project):
        gate.offer(opened.session, Remark(key=gate.SELF_REPORT, text=table("requests")["self_report"]))


def sync_in_background(manager: SessionManager, session_id: str) -> None:
    """Keep a session current between events. The session is let go after each slice of a backlog."""
    while manager.sessions.revision(session_id):
        with manager.open(session_id, brief=True) as opened:
            if opened.session.state != "live":
                return
            if sync_transcript(opened, manager.runtime.read_seconds):
                if not opened.is_off:
                    check_pressure(opened)
                    check_crystals(opened)
                return
        time.sleep(0.001)


def check_crystals(opened: OpenSession) -> None:
    """Write the checkpoint that a new rule, a strong well, "remember this" or a self-report calls for."""
    session, triggers = opened.session, opened.session.triggers
    _note_crystals(session)
    if triggers.due == "asked" or (triggers.due and not _is_debounced(opened)):
        was_asked, triggers.due = triggers.due == "asked", ""
        path = saving.write(opened, "crystallization")
        if was_asked:
            opened.tell(f"Phoenix: noted, in {path}")
    elif triggers.reported:
        saving.write(opened, None if session.history else "crystallization")


def _note_crystals(session: Session) -> None:
    ledger, triggers = session.ledger, session.triggers
    now = [item.id for item in ledger.live("rule") if (item.source.speaker, item.source.session) == ("user", "")]
    if triggers.turn != ledger.turn:  # wells move by the turn
        triggers.turn = ledger.turn
        now += [well.name for well in wells(ledger) if well.strength > CRYSTAL]
    if new := [crystal for crystal in now if crystal not in triggers.crystals]:
        triggers.crystals = [*triggers.crystals, *new][-400:]
        triggers.due = triggers.due or "quiet"


def _is_debounced(opened: OpenSession) -> bool:
    """Whether the last such checkpoint is too recent for another. If so, the background looks again in time."""
    session, manager = opened.session, opened.manager
    last = next((write.at.timestamp() for write in reversed(session.history) if write.trigger == "crystallization"), 0)
    if not 0 <= (waited := time.time() - last) < _DEBOUNCE:
        return False
    job = partial(sync_in_background, manager, session.id)
    manager.in_background(f"debounce {session.id}", job, _DEBOUNCE - waited + 0.1)
    return True
