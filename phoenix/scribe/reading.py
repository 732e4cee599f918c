"""Has the scribe read a session or a transcript, a stretch at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from phoenix.extract.readings import may_end
from phoenix.extract.verification import verified
from phoenix.ledger.curation import Curated
from phoenix.model import Event, Ledger
from phoenix.model.reading import Read, Reading
from phoenix.scribe import schedule, spending
from phoenix.scribe.request import request
from phoenix.scribe.stretches import Stretch, interleaved
from phoenix.session import OpenSession, SessionManager, edits, readings, saving, sync_transcript
from phoenix.store.erased import is_erased
from phoenix.store.files import try_lock
from phoenix.text import digest

Ask = Callable[[str], str]


def read_stretch(ledger: Ledger, stretch: Stretch, ask: Ask) -> Reading:
    """Send one request, and return what of the reply the dialogue and the ledger bear out."""
    messages = stretch.shown
    reading = Reading(by="scribe", since=stretch.since, until=stretch.until, row=stretch.row)
    verified(ask(request(ledger, stretch)), messages, reading)
    known = {item.id: item for item in ledger.items}
    endings = [ending for ending in reading.end if may_end(known.get(ending.id), ending)]
    reading.dropped, reading.end = reading.dropped + len(reading.end) - len(endings), endings
    return reading


def with_scribe(events: Iterable[Event], ledger: Ledger, ask: Ask, curated: Curated) -> Iterator[Event]:
    """Yield the events with the readings that a live session would have had. Fold each in before the next."""
    for each in interleaved(events, as_if_live=True):
        if isinstance(each, Stretch):
            reading = read_stretch(curated.view(ledger), _without_forgotten(each, curated), ask)
            yield Read(reading.until, 0, reading.row, reading)
        else:
            yield each


def _without_forgotten(stretch: Stretch, curated: Curated) -> Stretch:
    context, messages = (
        [replace(each, shown=curated.without_forgotten(each.shown, paraphrases=True)) for each in part]
        for part in (stretch.context, stretch.messages)
    )
    return replace(stretch, context=context, messages=messages)


def unread(opened: OpenSession) -> list[Stretch]:
    """Return the stretches of an up-to-date session that the scribe has not read and may read."""
    session = opened.session
    if opened.is_off or session.ledger.last_line <= session.ledger.read_until:
        return []
    events = readings.rereader(opened).events(session.ledger.read_until, session.cursor.line)
    found = interleaved(events, session.ledger.read_until, as_if_live=False)
    return [each for each in found if isinstance(each, Stretch)]


def catch_up(manager: SessionManager, session_id: str, ask: Ask) -> None:
    """Have the scribe read what is new in a session, and first what it still lacks of the one that this continues."""
    if not (session := manager.load(session_id)):
        return
    for parent in filter(None, map(manager.load, session.ancestors[-1:])):
        if parent.state != "live" and (parent.ledger.read_until or schedule.Schedule(manager.home, parent.id).waits()):
            read_session(manager, parent.id, ask)
    read_session(manager, session_id, ask)


def read_session(manager: SessionManager, session_id: str, ask: Ask) -> None:
    """Send the unread stretches. Each reading is stored as it comes, so a failure costs only its own request."""
    with try_lock(schedule.folder(manager.home) / f"reading-{digest(session_id)[:2]}.lock", 900) as is_free:
        opened = _up_to_date(manager, session_id) if is_free else None
        for stretch in unread(opened) if opened else ():
            if not (opened := _up_to_date(manager, session_id)):
                return
            reading = read_stretch(opened.view(), _without_forgotten(stretch, opened.curated), ask)
            spending.record_dropped(manager.home, reading.dropped)
            _keep(manager, session_id, opened.session.project, reading)


def _up_to_date(manager: SessionManager, session_id: str) -> OpenSession | None:
    """Return a copy of the session, unless it has been erased or switched off."""
    if is_erased(manager.home, session_id) or not (session := manager.load(session_id)):
        return None
    sync_transcript(opened := manager.copy_of(session), final=session.state != "live")
    return None if opened.is_off else opened


def _keep(manager: SessionManager, session_id: str, project: str, reading: Reading) -> None:
    if is_erased(manager.home, session_id) or not manager.sessions.revision(session_id):
        return
    with manager.open(session_id) as opened:
        if opened.session.project != project:  # it has gone on in another
            return
        readings.keep(opened, reading)
        sync_transcript(opened, final=opened.session.state != "live")
        edits.absorb(opened)
        if opened.session.file:
            saving.write(opened, None)
    manager.runtime.finish()
