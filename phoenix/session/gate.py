"""The one way in which Phoenix speaks to the model unasked: briefly, once a cycle, and within a budget."""

from phoenix.model import REMARK_LIMIT, Gate, Remark, Session
from phoenix.text import one_line

CYCLE_BUDGET = 3_000
SELF_REPORT = "self-report"  # asked for once a cycle, whatever else was said


def _gate(session: Session) -> Gate:
    gate = session.gate
    if gate.cycle < session.ledger.cycle:
        gate = session.gate = Gate(cycle=session.ledger.cycle)
    return gate


def open_cycle(session: Session, cycle: int, shown: list[str]) -> None:
    """The context is new, and holds a note with these items."""
    session.gate = Gate(cycle=cycle, shown=shown)


def offer(session: Session, remark: Remark) -> None:
    """Queue a remark for the next prompt or step, unless the context has it already."""
    gate = _gate(session)
    known = [*gate.said, *(each.key for each in gate.waiting)]
    if remark.key not in known and remark.item not in gate.shown:
        gate.waiting = sorted([*gate.waiting, remark], key=lambda each: each.key != SELF_REPORT)[:4]


def speak(session: Session) -> str:
    """At most one remark, the first offered. Others would be out of date by the next event, and are dropped."""
    gate = _gate(session)
    waiting, gate.waiting = gate.waiting, []
    for remark in waiting:
        text = remark.text if len(remark.text) <= REMARK_LIMIT else one_line(remark.text, REMARK_LIMIT)
        if remark.key == SELF_REPORT or gate.spent + len(text) <= CYCLE_BUDGET:
            gate.said.append(remark.key)
            gate.spent += len(text)
            return text
    return ""
