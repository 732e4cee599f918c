"""When a running session gets a checkpoint: under pressure, and when something crystallizes."""

import time

from phoenix.attention.wells import wells
from phoenix.lifecycle import gate, saving
from phoenix.lifecycle.follow import follow, reading
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Remark
from phoenix.yamlio import table

CRYSTAL = 0.9  # the strength at which a well has its checkpoint
_DEBOUNCE = 60  # seconds


def check_pressure(visit: OpenSession, *, announce: bool = True) -> None:
    session = visit.session
    if session.triggers.pressure >= session.ledger.cycle or not (found := reading(visit)).due:
        return
    session.triggers.pressure = session.ledger.cycle
    with visit.keeper.errors.catch("checkpoint"):
        path = saving.write(visit, "pressure")
        if announce:
            visit.tell(f"Phoenix: context at {found.percent:.0f}%, checkpoint saved to {path}")
            ask_for_report(visit)


def ask_for_report(visit: OpenSession) -> None:
    if visit.session.attended and visit.settings.self_report:
        gate.offer(visit.session, Remark(key=gate.SELF_REPORT, text=table("requests")["self_report"]))


def tend(keeper: SessionManager, session_id: str) -> None:
    """The daemon's work on a session between events. It lets go of the session after each slice of a backlog."""
    while keeper.sessions.revision(session_id):
        with keeper.visit(session_id, brief=True) as visit:
            if visit.session.state != "live" or visit.session.off:
                return
            if follow(visit, 0.02):
                check_pressure(visit)
                check_crystals(visit)
                return
        time.sleep(0.001)


def check_crystals(visit: OpenSession) -> None:
    session, triggers = visit.session, visit.session.triggers
    ledger = session.ledger
    now = [item.id for item in ledger.live("rule") if item.source.speaker == "user" and not item.source.session]
    if triggers.turn != ledger.turn:  # wells move by the turn
        triggers.turn = ledger.turn
        now += [well.name for well in wells(ledger) if well.strength > CRYSTAL]
    if new := [crystal for crystal in now if crystal not in triggers.crystals]:
        triggers.crystals = [*triggers.crystals, *new][-400:]
        triggers.due = triggers.due if triggers.due == "asked" else "quiet"
    due = triggers.due
    last = next((write.at.timestamp() for write in reversed(session.history) if write.trigger == "crystallization"), 0)
    if due == "quiet" and 0 <= (waited := time.time() - last) < _DEBOUNCE:
        if (keeper := visit.keeper).resident:
            keeper.later(f"debounce {session.id}", lambda: tend(keeper, session.id), _DEBOUNCE - waited + 0.1)
        if not triggers.reported:
            return
        due = ""
    if due:
        triggers.due = ""
        path = saving.write(visit, "crystallization")
        if due == "asked":
            visit.tell(f"Phoenix: noted, in {path}")
    elif triggers.reported:
        saving.write(visit, None if session.history else "crystallization")
