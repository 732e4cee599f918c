"""What a save does when another process has saved the same session first."""

from typing import Any, NamedTuple

from phoenix.model import Session, Write

# What reading the transcript has made. These fields only make sense together.
_READING = ("cursor", "ledger", "steps", "folds", "gauge")
# A change to one of these starts the reading again, on another ledger.
_ORIGIN = ("ancestors", "fresh", "project")


class Base(NamedTuple):
    """What a session was when it was loaded or last saved, apart from its reading."""

    values: dict[str, Any]
    history: list[Write]


def base_of(session: Session) -> Base:
    return Base(session.model_dump(exclude={*_READING, "history"}), list(session.history))


def irreplaceable(session: Session) -> object:
    """Return a value that changes when something happens that reading the transcript again would not bring back."""
    gate, gauge = session.gate, session.gauge
    return (
        (
            session.state,
            session.project,
            session.client,
            session.off,
            session.continuation,
            session.left_at,
            [seen.state for seen in session.rules_seen],
            len(session.pending),
            len(session.history),
            len(session.messages),
        ),
        (session.triggers.pressure, gate.spent, len(gate.said), len(gate.waiting), gauge.nominal, gauge.shown),
    )


def take_in(ours: Session, theirs: Session, base: Base) -> None:
    """Bring into our session what the other process changed. Where both changed a value, ours stands."""
    we_changed, they_changed = _changed(ours, base), _changed(theirs, base)
    messages = [text for text in ours.messages if text not in base.values["messages"]]
    taken = they_changed - we_changed
    if _is_their_reading_better(ours, theirs, we_changed, they_changed):
        taken.update(_READING)
    for name in taken:
        setattr(ours, name, getattr(theirs, name))
    if "messages" in we_changed & they_changed:
        ours.messages = [*theirs.messages, *messages]
    known = set(map(id, base.history))
    ours.history = [*theirs.history, *(write for write in ours.history if id(write) not in known)]


def _is_their_reading_better(ours: Session, theirs: Session, we_changed: set[str], they_changed: set[str]) -> bool:
    if not we_changed.isdisjoint(_ORIGIN):
        return False
    return not they_changed.isdisjoint(_ORIGIN) or theirs.cursor.offset > ours.cursor.offset


def _changed(session: Session, base: Base) -> set[str]:
    return {name for name, value in base_of(session).values.items() if value != base.values[name]}
