"""Brings memory up to date with sessions and pins. It reads with a cursor of its own, so that no reply waits for it."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from phoenix import transcript
from phoenix.errors import UserError
from phoenix.lifecycle import forks
from phoenix.lifecycle.keeper import SessionManager
from phoenix.memory import episodes, items, memories, model, vectors
from phoenix.memory.embedding_client import LONG_TIMEOUT, EmbeddingClient
from phoenix.memory.records import Progress
from phoenix.memory.search import MemorySearch
from phoenix.model import Cursor, Event, Rewind, Session
from phoenix.paths import Env, signature
from phoenix.store.erased import is_erased

_SLICE = 1 << 18  # bytes read for one transaction while hooks may be waiting
_BULK = 1 << 23  # and in an import
_pins_seen: WeakKeyDictionary[SessionManager, tuple[str, str]] = WeakKeyDictionary()


@dataclass
class Stretch:
    """The events that a ledger has just taken in, from the offset `start` on. They spare memory its own reading."""

    start: int = -1
    events: list[Event] = field(default_factory=list)

    def is_full(self, cursor: Cursor) -> bool:
        return cursor.offset - self.start >= _BULK


@cache
def meaning(home: Path) -> EmbeddingClient:
    """This process's worker."""
    return EmbeddingClient(home)


def library(keeper: SessionManager, env: Env, wait: float | None = LONG_TIMEOUT, crossing: str = "off") -> MemorySearch:
    """`wait`: how long the worker may take. None leaves it alone."""
    worker = None if wait is None else meaning(keeper.home)
    return MemorySearch(keeper.database, keeper.curations.read(), env, worker, wait or 0, crossing)


def index(
    keeper: SessionManager, session: Session, seconds: float | None = None, stretch: Stretch | None = None
) -> bool:
    """Take in what the session's ledger has read, for about `seconds` at most. Returns whether that was all."""
    deadline = None if seconds is None else time.monotonic() + seconds
    with keeper.database.read() as db:
        progress = memories.progress(db, session.id)
    path, end, held = Path(session.transcript), session.cursor.offset, list(session.ledger.items)
    if session.off or not path.is_file():  # the cursor may stand past the point at which it was switched off
        end = 0
    elif not transcript.continues(path, progress.cursor):
        progress = Progress()
    unerased = forks.sieve(keeper, session)
    while True:
        start = progress.cursor.offset
        most = min(end - start, _BULK if deadline is None else _SLICE)
        final = session.state != "live" and start + most == end
        if most <= 0:
            events = []
        elif stretch and stretch.start == start:
            events, progress.cursor = stretch.events, session.cursor
        else:
            events = unerased(list(transcript.read(path, progress.cursor, most=most, final=final)))
        done = not start < progress.cursor.offset < end
        found = episodes.observe(progress, events)
        for memory in found:
            memory.project, memory.session, memory.at = session.project, session.id, memory.at or session.active
        read = [item for item in held if item.source.session or item.source.line <= progress.cursor.line or not end]
        changed = items.changed(progress, read) if done else []
        with keeper.database.write(30 if deadline is None else 0.2) as db:
            if is_erased(keeper.home, session.id):
                return True
            memories.put(db, found)
            for rewind in _rewinds(events):
                memories.rewind(db, session.id, rewind.since, rewind.line)
            items.store(db, session, changed)
            memories.save_progress(db, session, progress, behind=not done or session.state == "live")
        if done or (deadline and time.monotonic() > deadline):
            return done


def _rewinds(events: list[Event]) -> list[Rewind]:
    return [event for event in events if isinstance(event, Rewind)]


def index_pins(keeper: SessionManager) -> None:
    """The curation file is the truth, and memory holds a searchable copy."""
    state = (signature(keeper.curations.path), signature(keeper.database.path).rpartition(":")[2])  # the store's inode
    if _pins_seen.get(keeper) == state or not state[0]:
        return
    pins = items.pins_in(keeper.curations.read())
    with keeper.database.read() as db:
        stored = {(pin.key, pin.project): (pin.kind, pin.text, pin.why) for pin in memories.pins(db)}
    if stored != {key: (pin.kind, pin.text, pin.why) for key, pin in pins.items()}:
        with keeper.database.write(0.2) as db:
            items.store_pins(db, pins)
    _pins_seen[keeper] = state


def index_later(keeper: SessionManager, session: Session, delay: float) -> None:
    """In the daemon, a slice at a time until it is done. A hook's own process leaves the rest to the next."""

    def job() -> None:
        with suppress(UserError):  # the store is busy, and the rows will keep; other trouble is told by the hook itself
            index_pins(keeper)
            done = index(keeper, session, 0.02 if keeper.resident else 0.08)
            if keeper.resident and not done:
                index_later(keeper, session, 0.02)
            elif keeper.resident:
                embed_later(keeper, session.env)

    if not keeper.is_stand_in:
        keeper.later(f"index {session.id} {session.state}", job, delay)


def embed_later(keeper: SessionManager, env: Env, *, load: bool = False) -> None:
    """Have the daemon's worker embed what waits, in steps short enough for a prompt to get in between."""

    def job() -> None:
        with keeper.database.read() as db:
            due = load or vectors.next_waiting(db, 1)
        if due and meaning(keeper.home).fill(env, 0.005):
            embed_later(keeper, env)

    if model.files(env):
        keeper.later("embed", job, 0.005)


def catch_up(keeper: SessionManager, project: str | None, seconds: float) -> None:
    """Index the sessions that hooks left unfinished, or that a rebuilt store has never indexed."""
    deadline = time.monotonic() + seconds
    index_pins(keeper)
    with keeper.database.read() as db:
        names = memories.behind(db, project)
    for name in names:
        if (left := deadline - time.monotonic()) > 0 and (session := keeper.sessions.load(name)):
            index(keeper, session, left)
