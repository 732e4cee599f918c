"""Brings a session up to date with its transcript."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from phoenix import extract, repo, transcript
from phoenix.health.records import Signs
from phoenix.hosts.claude import config
from phoenix.ledger.inheritance import inherit
from phoenix.lifecycle import forks, gate, recall, reminders, rhythm
from phoenix.lifecycle.indexing import Stretch
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Cursor, Event, Ledger, Place, Prompt, Remark, Report, Session, Step, SwitchedOff, Usage
from phoenix.monitor import pressure, tokens
from phoenix.monitor.window import Limits, window
from phoenix.render.drift import drift_note
from phoenix.rhythm.records import Rhythm
from phoenix.store.erased import is_erased

_SLICE = 1 << 19  # bytes read between two looks at the clock
_CALIBRATED = 1 << 18  # a longer stretch between two replies is not worth counting


def follow(
    visit: OpenSession, seconds: float | None = None, *, final: bool = False, stretch: Stretch | None = None
) -> bool:
    """Read new rows, for about `seconds` at most. Returns whether all are read. A missing transcript has none.

    With a `stretch`, it reads no more than that may hold, and leaves the events in it.
    """
    session = visit.session
    path = Path(session.transcript)
    if session.off or not path.is_file() or visit.settings.excludes(session.folder):
        return True
    size = path.stat().st_size
    if size == session.cursor.offset and visit.tick:
        return True
    if is_erased(visit.keeper.home, session.id):  # it is still running, or was resumed
        start_over(session, Ledger())
        session.off = True
        return True
    if session.forking:
        _link_fork(visit)
    if not transcript.continues(path, session.cursor):  # cut short or replaced: what it held is still known
        start_over(session, inherit(session.ledger, session.id))
    unerased = forks.sieve(visit.keeper, session)
    deadline = None if seconds is None else time.monotonic() + seconds
    if stretch:
        stretch.start = session.cursor.offset
    while True:
        offset = session.cursor.offset
        last = size - offset <= _SLICE
        most = _SLICE if last or deadline or stretch else size - offset - _SLICE
        events = transcript.read(path, session.cursor, most=most, final=final and last)
        while batch := list(events if most == _SLICE else islice(events, transcript.BATCH)):
            private = next((n for n, event in enumerate(batch) if _is_private(visit, event)), None)
            _fold(visit, kept := unerased(batch[:private]), news=last)
            if stretch:
                stretch.events += kept
            if private is not None or session.off:
                session.off, session.cursor.state = True, None
                return True
        if last or session.cursor.offset == offset:
            return True
        if (deadline and time.monotonic() > deadline) or (stretch and stretch.is_full(session.cursor)):
            return False


def _is_private(visit: OpenSession, event: Event) -> bool:
    """Whether nothing from here on may be kept. The transcript says so itself, so no rebuild or fork can miss it."""
    return isinstance(event, SwitchedOff) or (isinstance(event, Place) and visit.settings.excludes(event.folder))


def _link_fork(visit: OpenSession) -> None:
    session = visit.session
    then = forks.link(visit)
    if (
        then
        and session.repo
        and visit.settings.on_fork != "off"
        and (drift := repo.drift(visit.project, visit.env, then, session.repo))
    ):
        gate.offer(session, Remark(key="drift", text=drift_note(drift)))


def start_over(session: Session, ledger: Ledger) -> None:
    """Have the transcript read again from its start, onto another ledger."""
    session.ledger, session.cursor, session.steps = ledger, Cursor(), 0
    session.signs, session.rhythm, session.gauge.curve = Signs(), Rhythm(), []
    pressure.forget_reading(session.gauge)


def _fold(visit: OpenSession, events: list[Event], *, news: bool) -> None:
    """`news`: the events have just happened, and are no backlog."""
    if not events:
        return
    session, gauge = visit.session, visit.session.gauge
    usage = next((event for event in events if isinstance(event, Usage)), None)
    if usage and gauge.tokens and not visit.tick and 0 <= usage.offset - gauge.counted < _CALIBRATED:
        measure(visit, usage.offset)
    elif usage:
        gauge.raw = 0
    pressure.advance(gauge, events)
    _past_failures(visit, iter(events), partial(extract.advance, session.ledger))
    session.steps += sum(isinstance(event, Step) for event in events)
    for event in events if news else ():
        if isinstance(event, Prompt) and event.via != "plan" and extract.asks_to_remember(event):
            session.triggers.due = "asked"
        elif isinstance(event, Report):
            session.triggers.reported = True
    for part in (reminders, rhythm, recall):
        with visit.keeper.errors.catch(part.__name__.rpartition(".")[2]):
            part.on_events(visit, events, news and visit.saved)


def _past_failures(visit: OpenSession, events: Iterator[Event], fold: Callable[[Iterator[Event]], None]) -> None:
    """An event that the extractor trips over costs that event, and not the rest of the session."""
    for _ in range(100):
        with visit.keeper.errors.catch("extract"):
            fold(events)
            return


def measure(visit: OpenSession, upto: int | None = None) -> None:
    """Count what has entered the context since the last reply. A hook's own process has no time for the vocabulary."""
    session, gauge = visit.session, visit.session.gauge
    upto = session.cursor.offset if upto is None else upto
    path = Path(session.transcript)
    if gauge.tokens and upto > gauge.counted and path.is_file():
        count = partial(tokens.count, env=visit.env, size=tokens.RESIDENT) if visit.keeper.resident else tokens.estimate
        pressure.add(gauge, transcript.added_text(path, gauge.counted, upto), upto, count)


def limits(visit: OpenSession) -> Limits:
    gauge = visit.session.gauge
    return config.limits(visit.env, Path(visit.session.folder), gauge.model, gauge.flag)


def reading(visit: OpenSession) -> pressure.Reading:
    """The pressure now. A tick in the daemon leaves the counting for later while it cannot reach the threshold."""
    gauge = visit.session.gauge
    size = window(gauge, limits(visit), visit.settings.window)
    found = pressure.reading(gauge, size, visit.settings)
    uncounted = visit.session.cursor.offset - gauge.counted  # bytes, which are more than their tokens
    if uncounted <= 0 or (
        visit.tick and visit.keeper.resident and gauge.total + uncounted < (found.checkpoint_at or 0)
    ):
        return found
    measure(visit)
    return pressure.reading(gauge, size, visit.settings)
