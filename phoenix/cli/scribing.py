"""`--scribe` of `extract` and `import`: the estimate, the question and the progress bar."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import takewhile
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from phoenix import app, extract, projects, settings
from phoenix.cli.common import Here, agree, host_here
from phoenix.cli.output import warn
from phoenix.errors import UserError
from phoenix.hosts import Host, opening, read_whole
from phoenix.ledger.curation import Curated
from phoenix.memory import indexing
from phoenix.model import Cursor, Event, Ledger, Place, Session, SwitchedOff
from phoenix.model.reading import Read
from phoenix.monitor import tokens
from phoenix.paths import Env, data_home, relay
from phoenix.scribe import reading, spending
from phoenix.scribe.asking import Scribe
from phoenix.scribe.request import request
from phoenix.scribe.stretches import Stretch, interleaved
from phoenix.session import privacy
from phoenix.store.erased import is_erased
from phoenix.text import count

_RECORD = 600  # tokens that the items in force add to a request, about


def _estimate(stretches: list[Stretch]) -> str:
    size = sum(tokens.estimate(request(Ledger(), each)) + _RECORD for each in stretches)
    return f"{count(len(stretches), 'request')} of about {count(round(size, -2), 'token')} in all"


def _scribe(host: Host, folder: str) -> Scribe:
    """Return the scribe as a session in that folder would have it. Raises `UserError` if it can send nothing."""
    environ = dict(os.environ)
    root = projects.project_at(folder).root if os.path.isdir(folder) else None
    scribe = Scribe(settings.load(environ, root), host, environ, data_home(environ))
    scribe.check()
    return scribe


@contextmanager
def _counting(total: int) -> Iterator[Progress]:
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars:
        bars.add_task("The scribe reads", total=total)
        yield bars


def _asking(scribe: Scribe, bars: Progress) -> reading.Ask:
    def ask(text: str) -> str:
        reply = scribe.ask(text)
        bars.advance(bars.task_ids[0])
        return reply

    return ask


def fold_with_scribe(host: Host, path: Path, events: Iterable[Event], ledger: Ledger) -> None:
    """Fold a transcript into the ledger with the scribe's readings. Only what a live session would send is read."""
    env, (start, _) = relay.passed_on(dict(os.environ)), opening(host.transcript(str(path)), final=True)
    scribe, (stored, curated) = _scribe(host, start.folder), _what_is_known(env, start)
    planned = interleaved(_sendable(read_whole(host, path, Cursor()), env, stored), as_if_live=True)
    stretches = [each for each in planned if isinstance(each, Stretch)]
    warn(f"sending the scribe {_estimate(stretches)}.")
    with _counting(len(stretches)) as bars:
        read = reading.with_scribe(_sendable(events, env, stored), ledger, _asking(scribe, bars), curated)
        extract.advance(ledger, _counted(read, data_home(env)))


def _what_is_known(env: Env, start: Cursor) -> tuple[Session | None, Curated]:
    """Return the transcript's stored session, if any, and what the user forgot in its project."""
    with closing(app.session_manager(env)) as manager:
        stored = manager.load(start.session_id) if manager.database.path.exists() else None
        if is_erased(manager.home, start.session_id) or settings.load(env).excludes(start.folder or os.sep):
            raise UserError("This session was erased or off, or its folder is excluded, so the scribe is sent nothing.")
        return stored, manager.curated(stored.project if stored else manager.project_at(start.folder or os.sep).key)


def _sendable(events: Iterable[Event], env: Env, stored: Session | None) -> Iterator[Event]:
    chosen = settings.load(env)

    def is_public(event: Event) -> bool:
        return not (isinstance(event, SwitchedOff) or (isinstance(event, Place) and chosen.excludes(event.folder)))

    for event in takewhile(is_public, events):
        yield from privacy.outside_gaps(stored, [event]) if stored else [event]


def _counted(events: Iterable[Event], home: Path) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Read) and event.reading.by == "scribe":
            spending.record_dropped(home, event.reading.dropped)
        yield event


def read_sessions(place: Here, names: list[str], *, yes: bool) -> int:
    """Have the scribe read what it has not yet read of stored sessions, once the user agrees. Return how many."""
    manager = place.manager
    copies = [opened for opened in map(manager.peek, names) if _is_allowed(place, opened.session.folder)]
    due = {opened.session.id: stretches for opened in copies if (stretches := reading.unread(opened))}
    if not due:
        return 0
    stretches = [each for own in due.values() for each in own]
    deed = f"send the scribe {_estimate(stretches)}, for {count(len(due), 'imported session')}"
    agree(deed, "The sessions are imported, and nothing was sent.", yes=yes)
    with _counting(len(stretches)) as bars:
        for name in due:
            opened = manager.peek(name)
            reading.read_session(manager, name, _asking(_scribe(opened.host, opened.session.folder), bars))
            indexing.index(manager.peek(name))
    return len(due)


def _is_allowed(place: Here, folder: str) -> bool:
    return settings.load(place.env, Path(folder)).scribe != "off"


def require_scribe(place: Here) -> None:
    _scribe(host_here(place.project), str(place.project.root))
