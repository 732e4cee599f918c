"""Brings a session up to date with its transcript."""

import time
from collections.abc import Iterator
from itertools import takewhile
from math import inf
from typing import NamedTuple

from phoenix import extract, repo
from phoenix.ledger.inheritance import inherit
from phoenix.model import Cursor, Event, Ledger, Place, Prompt, Remark, Rewind, Session, Step, SwitchedOff, Usage
from phoenix.model.reading import Read
from phoenix.monitor import pressure
from phoenix.render.drift import drift_note
from phoenix.session import forks, gauging, readings, rules
from phoenix.session.opened import OpenSession
from phoenix.store.erased import is_erased

_SLICE = 1 << 19  # bytes read between two looks at the clock
_BULK = 1 << 23  # and where nobody waits
_ROW_LAG = 0.4  # seconds
_CALIBRATED = 1 << 18  # a longer stretch between two replies is not worth counting


def sync_transcript(opened: OpenSession, seconds: float = inf, *, final: bool = False) -> bool:
    """Read new rows, for about `seconds` at most. Return whether all are read. A missing transcript has none."""
    deadline = time.monotonic() + seconds
    for stretch in stretches(opened, in_bulk=seconds == inf, final=final):
        if not stretch.is_last and time.monotonic() > deadline:
            return False
    return True


def await_prompt_row(opened: OpenSession) -> None:
    """Read on, and if a prompt was typed a moment ago, until the client has written its row."""
    moment, turns = opened.session.prompted
    sync_transcript(opened, opened.manager.runtime.read_seconds)
    while opened.session.ledger.turn == turns and 0 <= time.time() - moment < _ROW_LAG:
        time.sleep(0.02)
        sync_transcript(opened, opened.manager.runtime.read_seconds)


class Stretch(NamedTuple):
    """The events that a ledger has just taken in, from the offset `start` on."""

    start: int
    events: list[Event]
    is_last: bool


def stretches(opened: OpenSession, *, in_bulk: bool = True, final: bool = False) -> Iterator[Stretch]:
    """Read the new rows into the session, and yield each stretch once it is in."""
    if (end := _end_to_read(opened)) is None:
        _fold(opened, [], is_news=True)  # a reading may have come in
        return
    cursor, unerased = opened.session.cursor, forks.sieve(opened)
    while True:
        start = cursor.offset
        is_last = end - start <= _SLICE  # only the last slice is news
        most = _SLICE if is_last or not in_bulk else min(_BULK, end - start - _SLICE)
        events = unerased(list(opened.transcript.read(cursor, most=most, final=final and is_last)))
        public = list(takewhile(lambda event: not _ends_recording(opened, event), events))
        _fold(opened, public, is_news=is_last)
        if len(public) < len(events):
            opened.switch_off(events[len(public)].line - 1)
            return
        is_last = is_last or cursor.offset == start
        yield Stretch(start, public, is_last)
        if is_last:
            return


def _end_to_read(opened: OpenSession) -> int | None:
    """Make the session ready to read on. Return the transcript's end, or None if there is nothing to read."""
    session = opened.session
    end = None if opened.is_off or opened.session.moved_on else opened.transcript.end()
    if end is None or (end == session.cursor.offset and opened.is_tick):
        return None
    if is_erased(opened.manager.home, session.id):  # it is still running, or was resumed
        start_over(session, Ledger())
        opened.switch_off()
        return None
    if session.forking:
        _link_fork(opened)
        if opened.is_off:
            return None
    if not opened.transcript.continues(session.cursor):  # cut short or replaced: what it held is still known
        start_over(session, inherit(session.ledger, session.id))
        session.ledger.readings, session.ledger.inherited_readings = session.ledger.inherited_readings or 0, None
    return end


def _ends_recording(opened: OpenSession, event: Event) -> bool:
    """Whether nothing from here on may be kept. The transcript says so itself, so no rebuild or fork can miss it."""
    return isinstance(event, SwitchedOff) or (isinstance(event, Place) and opened.settings.excludes(event.folder))


def _link_fork(opened: OpenSession) -> None:
    then, now = forks.link(opened), opened.session.repo
    is_wanted = opened.settings.on_fork != "off"
    if then and now and is_wanted and (drift := repo.drift(opened.project, opened.env, then, now)):
        opened.offer([Remark(key="drift", text=drift_note(drift))])


def start_over(session: Session, ledger: Ledger) -> None:
    """Have the transcript read again from its start, onto another ledger."""
    session.ledger, session.cursor, session.steps = ledger, Cursor(private=session.cursor.private), 0
    session.folds, session.gauge.curve = {}, []
    pressure.forget_reading(session.gauge)


def only_inherited(ledger: Ledger) -> Ledger:
    return Ledger(items=[item for item in ledger.items if item.source.session])


def _fold(opened: OpenSession, events: list[Event], *, is_news: bool) -> None:
    session, manager = opened.session, opened.manager
    if events:
        _gauge(opened, events)
    read: list[Read] = []
    rest = readings.woven(opened, events, read)
    for _ in range(100):  # an event that the extractor trips over costs that event, and not the rest of the session
        with manager.errors.catch("extract"):
            extract.advance(session.ledger, rest)
            break
    if not (events := [*events, *read]):
        return
    with manager.errors.catch("rules"):
        rules.publish(opened, events)
    if any(_takes_back_the_note(session, event) for event in events if isinstance(event, Rewind)):
        session.continuation = "undecided"
    session.steps += sum(isinstance(event, Step) for event in events)
    if is_news:
        _note_triggers(session, events)
    is_news = is_news and not opened.is_copy
    opened.offer(manager.each_feature(lambda feature: feature.on_events(opened, events, is_news)))


def _takes_back_the_note(session: Session, rewind: Rewind) -> bool:
    """Whether the user has gone back before the first prompt, with which the earlier work's note had come."""
    if session.handed_at is None or rewind.line <= session.handed_at:
        return False
    return not any(0 < item.source.line < rewind.since and not item.source.session for item in session.ledger.items)


def _gauge(opened: OpenSession, events: list[Event]) -> None:
    """Take in the sizes. Where there is time, count what led up to the first, so that it calibrates the counting."""
    gauge = opened.session.gauge
    usage = next((event for event in events if isinstance(event, Usage)), None)
    if usage and gauge.tokens and not opened.is_tick and 0 <= usage.offset - gauge.counted < _CALIBRATED:
        gauging.measure(opened, usage.offset)
    elif usage:
        gauge.raw = 0
    pressure.advance(gauge, events)


def _note_triggers(session: Session, events: list[Event]) -> None:
    for event in events:
        if isinstance(event, Prompt) and event.via != "plan" and extract.asks_to_remember(event):
            session.triggers.due = "asked"
        elif isinstance(event, Read):
            session.triggers.reported = True
