"""Brings memory up to date with sessions and pins. It reads with a cursor of its own, so that no reply waits for it."""

import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import inf
from pathlib import Path
from weakref import WeakKeyDictionary

from phoenix import settings
from phoenix.errors import UserError
from phoenix.memory import backlog, episodes, items, memories, model, vectors
from phoenix.memory.embedding_client import LONG_TIMEOUT, EmbeddingClient
from phoenix.memory.records import Progress
from phoenix.memory.search import MemorySearch
from phoenix.model import Event, Item, Rewind, Session
from phoenix.paths import Env, signature
from phoenix.session import OpenSession, SessionManager, forks, privacy, sync_transcript
from phoenix.session.sync import Stretch
from phoenix.store.erased import is_erased

_SLICE = 1 << 18  # bytes read for one transaction while hooks may be waiting
_BULK = 1 << 23  # and in an import
_pins_seen: WeakKeyDictionary[SessionManager, tuple[str, str]] = WeakKeyDictionary()


@cache
def embedding_client(home: Path) -> EmbeddingClient:
    """Return this process's one client."""
    return EmbeddingClient(home)


def memory_search(
    manager: SessionManager, env: Env, wait: float | None = LONG_TIMEOUT, crossing: str = "off", asker: str = ""
) -> MemorySearch:
    """Return a search of the store. `wait` is how long the worker may take. None leaves it alone."""
    worker = None if wait is None else embedding_client(manager.home)
    hidden, asker = _hidden(manager, env), asker or manager.sessions.asker
    return MemorySearch(manager.database, manager.curations.read(), env, worker, wait or 0, crossing, hidden, asker)


def _hidden(manager: SessionManager, env: Env) -> set[str]:
    hidden = privacy.excluded_sessions(manager, settings.load(env))
    with manager.database.read() as db:
        return hidden | memories.projects_within(db, hidden) if hidden else hidden


def index(opened: OpenSession, seconds: float = inf, stretch: Stretch | None = None) -> bool:
    """Take in what the session's ledger has read, for about `seconds` at most. Return whether that was all.

    A `stretch` that the ledger has just read spares memory its own reading.
    """
    deadline, is_bulk = time.monotonic() + seconds, seconds == inf
    end, held = (
        opened.session.cursor.offset,
        [_as_indexed(opened.session, item) for item in opened.session.ledger.items],
    )
    held += _lifted_here(opened)
    if is_bulk:
        backlog.read_again(opened, 30)
    with opened.manager.database.read() as db:
        progress = memories.progress(db, opened.session.id)
    if opened.is_off or opened.transcript.end() is None:  # the cursor may stand past the point of switching off
        end = 0
    elif not opened.transcript.continues(progress.cursor):
        progress = Progress()
    while True:
        start = progress.cursor.offset
        events = _next_events(opened, progress, end, _BULK if is_bulk else _SLICE, stretch)
        done = not start < progress.cursor.offset < end
        ready = _items_read(held, progress.cursor.line if end else inf) if done else None
        if not _store(opened, progress, events, ready, 30 if is_bulk else 0.2) or done:
            return True
        if time.monotonic() > deadline:
            return False


def _lifted_here(opened: OpenSession) -> list[Item]:
    """Return the project's rules from other sessions that this one has ended."""
    ended = [rule for rule in opened.project_rules if rule.lifted and rule.lifted.session == opened.session.id]
    return [
        rule.item.model_copy(update={"closed": 1}) for rule in ended if rule.item.source.session != opened.session.id
    ]


def _as_indexed(session: Session, item: Item) -> Item:
    """A script's prompt can be found, but is no rule that a guard or wisdom would repeat."""
    if session.attended or not item.basis or (item.source.speaker, item.source.session) != ("user", ""):
        return item
    return item.model_copy(update={"kind": "words", "basis": None})


def _next_events(opened: OpenSession, progress: Progress, end: int, size: int, stretch: Stretch | None) -> list[Event]:
    start = progress.cursor.offset
    if (most := min(end - start, size)) <= 0:
        return []
    if stretch and stretch.start == start:
        progress.cursor = replace(opened.session.cursor)
        return stretch.events
    progress.cursor.private = list(opened.session.cursor.private)  # with those of the sessions that it continues
    final = opened.session.state != "live" and start + most == end
    return forks.sieve(opened)(list(opened.transcript.read(progress.cursor, most=most, final=final)))


def _items_read(held: list[Item], line: float) -> list[Item]:
    return [item for item in held if item.source.session or item.source.line <= line]


def _store(
    opened: OpenSession, progress: Progress, events: list[Event], ready: list[Item] | None, timeout: float
) -> bool:
    """Store the events, and the items once they are `ready`. Return False if the session has been erased."""
    session, found = opened.session, episodes.observe(progress, events, opened.session)
    changed = [] if ready is None else items.changed(progress, ready)
    with opened.manager.database.write(timeout) as db:
        if is_erased(opened.manager.home, session.id):
            return False
        memories.put(db, found)
        for rewind in (event for event in events if isinstance(event, Rewind)):
            memories.rewind(db, session.id, rewind.since, rewind.line)
        items.store(db, session, changed)
        memories.save_progress(db, session, progress, behind=ready is None or session.state == "live")
    return True


def index_pins(manager: SessionManager) -> None:
    """Bring memory's searchable copy of the pins in line with the curation file."""
    state = (
        signature(manager.curations.path),
        signature(manager.database.path).rpartition(":")[2],
    )  # the store's inode
    if _pins_seen.get(manager) == state or not state[0]:
        return
    pins = items.pins_in(manager.curations.read())
    with manager.database.read() as db:
        stored = {(pin.key, pin.project): (pin.kind, pin.text, pin.why) for pin in memories.pins(db)}
    if stored != {key: (pin.kind, pin.text, pin.why) for key, pin in pins.items()}:
        with manager.database.write(0.2) as db:
            items.store_pins(db, pins)
    _pins_seen[manager] = state


def index_later(opened: OpenSession, delay: float) -> None:
    """Index a slice after the reply, and the rest in the background. Without one, that is left to the next hook."""
    manager, session = opened.manager, opened.session
    key = f"index {session.id} {session.state}"

    def job() -> None:
        with suppress(UserError):  # the store is busy, and the rows will keep; other trouble is told by the hook itself
            index_pins(manager)
            if index(manager.copy_of(session), manager.runtime.job_seconds):
                embed_later(manager, session.env)
            else:
                manager.in_background(key, job, 0.02)

    if not manager.is_stand_in:
        manager.after_reply(key, job, delay)


def embed_later(manager: SessionManager, env: Env, *, load: bool = False) -> None:
    """Have the daemon's worker embed what waits, in steps short enough for a prompt to get in between."""

    def job() -> None:
        with manager.database.read() as db:
            due = load or vectors.next_waiting(db, 1)
        if due and embedding_client(manager.home).fill(env, 0.005):
            embed_later(manager, env)

    if model.files(env):
        manager.in_background("embed", job, 0.005)


def catch_up(manager: SessionManager, project: str | None, seconds: float, but: Container[str] = ()) -> None:
    """Index the sessions that hooks left unfinished, or that a rebuilt store has never indexed."""
    deadline = time.monotonic() + seconds
    index_pins(manager)
    with manager.database.read() as db:
        names = [name for name in memories.behind(db, project) if name not in but]
    for name in names:
        if (left := deadline - time.monotonic()) > 0 and (session := manager.load(name)):
            opened = manager.copy_of(session)
            if session.state == "live":  # the daemon saves a few seconds late
                sync_transcript(opened, left)
            index(opened, left)
    backlog.work_off(manager, project, deadline - time.monotonic())


def catch_up_to_read(manager: SessionManager, project: str | None, seconds: float = 5) -> None:
    """Index what is behind while somebody waits. A store that takes no write can still be read."""
    with suppress(UserError):
        catch_up(manager, project, seconds)
