"""Weaves a session's stored readings into its events, so that reading the transcript again replays them."""

from collections.abc import Iterable, Iterator

from phoenix.hosts.rereading import Rereader
from phoenix.model import Event, Session
from phoenix.model.reading import Read, Reading
from phoenix.session import forks
from phoenix.session.opened import OpenSession
from phoenix.store import readings as files


def rereader(opened: OpenSession) -> Rereader:
    session = opened.session
    return Rereader(opened.transcript, session.ledger, session.cursor, lambda events: forks.sieve(opened)(events))


def _stored(opened: OpenSession, session_id: str) -> list[Reading]:
    with opened.manager.errors.catch("scribe"):
        return opened.manager.readings.read(opened.session.project, session_id)
    return []


def of_parent(opened: OpenSession) -> list[Read]:
    """Return what the scribe has added to the session that this one continues, since it was handed on."""
    session, ledger = opened.session, opened.session.ledger
    if not session.ancestors or ledger.inherited_readings is None:
        return []
    new = _stored(opened, parent := session.ancestors[-1])[ledger.inherited_readings :]
    ledger.inherited_readings += len(new)
    return [Read(0, 0, "", reading, parent) for reading in new]


def woven(opened: OpenSession, events: Iterable[Event], taken: list[Read]) -> Iterator[Event]:
    """Yield the events with every reading at its place, and add those to `taken`. Fold each in before the next."""
    session, stored = opened.session, _stored(opened, opened.session.id)

    def due(before: int) -> Iterator[Read]:
        while session.ledger.readings < len(stored) and (reading := stored[session.ledger.readings]).until < before:
            session.ledger.readings += 1
            yield Read(reading.until, 0, reading.row, reading)

    def in_order() -> Iterator[Event]:
        yield from of_parent(opened)
        for event in events:
            yield from due(event.line)
            yield event
        yield from due(session.cursor.line + 1)

    for event in rereader(opened).with_readings(in_order()):
        taken += [event] if isinstance(event, Read) else []
        yield event


def keep(opened: OpenSession, reading: Reading) -> None:
    """Store a reading. Whoever next brings the session up to date takes it in."""
    opened.manager.readings.append(opened.session.project, opened.session.id, reading)


def forget_outlook(opened: OpenSession) -> None:
    """Take the models' own words on the whole work out of the stored readings: they may retell an erased session."""
    path = opened.manager.readings.path(opened.session.project, opened.session.id)
    if path.exists():
        files.save(path, [each.model_copy(update={"goal": "", "state": "", "wells": []}) for each in files.load(path)])


def leave_with(opened: OpenSession, first_part: Session) -> None:
    """Have the readings so far belong to another session of the same project."""
    path = opened.manager.readings.path(opened.session.project, opened.session.id)
    if path.exists():
        path.rename(opened.manager.readings.path(first_part.project, first_part.id))
