"""Writes a session's checkpoint."""

import time
from datetime import UTC, datetime
from pathlib import Path

from phoenix import attention, repo
from phoenix.lifecycle import edits, notes, rhythm
from phoenix.lifecycle.follow import reading
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Checkpoint, Context, Origin, Trigger, Write
from phoenix.render.checkpoint import checkpoint
from phoenix.store import checkpoints
from phoenix.store.files import locked, write_atomically

_MOST_HISTORY = 1000


def write(visit: OpenSession, trigger: Trigger | None) -> Path:
    """The file is on the disk when this returns. Without a trigger, the last write is brought up to date."""
    session, keeper = visit.session, visit.keeper
    edits.absorb(visit, before_writing=True)
    look_at_repo(visit)
    session.operator = session.operator or repo.user_name(visit.project.root, visit.env)
    before = session.history
    if trigger:
        this = Write(
            trigger=trigger, at=_moment(time.time()), tokens=reading(visit).tokens or 0, cycle=session.ledger.cycle
        )
        session.history = [*before[1 - _MOST_HISTORY :], this]
    document = current(visit)
    text = checkpoints.text_of(document)
    place = checkpoints.folder(keeper.home, visit.project)
    try:
        if session.file and Path(session.file).parent == place:
            write_atomically(Path(session.file), text)
        else:
            _write_first(visit, place, text)
    except OSError:
        session.history = before
        raise
    session.triggers.reported = False
    if session.triggers.due == "quiet":
        session.triggers.due = ""
    with keeper.errors.catch("store"):
        keeper.sessions.keep_checkpoint(session, edits.stamp(document), text, 0.1 if visit.tick else 1)
    with keeper.errors.catch("rhythm"):
        rhythm.on_checkpoint(visit)
    return Path(session.file)


def _write_first(visit: OpenSession, place: Path, text: str) -> None:
    session, home = visit.session, visit.keeper.home
    with locked(home / "run" / "names.lock", 1):
        path = checkpoints.free_name(place, session.id, session.created, _topic(visit))
        write_atomically(path, text)
    if session.file and Path(session.file) != path:  # the project's checkpoints have moved
        Path(session.file).unlink(missing_ok=True)
    session.file = str(path)


def _topic(visit: OpenSession) -> list[str]:
    """The first words of the goal that carry meaning, as they were spelt."""
    goals = [item.text for item in visit.session.ledger.items if item.kind == "goal"]
    goal = visit.curated.without_forgotten(visit.session.title or "".join(goals[-1:]))
    return [word for word in goal.split() if attention.terms(word) and "://" not in word and "[redacted]" not in word]


def look_at_repo(visit: OpenSession) -> None:
    session = visit.session
    if visit.project.root.is_dir():
        session.repo = repo.state(visit.project, visit.env, session.ledger.files)


def current(visit: OpenSession) -> Checkpoint:
    """The checkpoint as it would be written now."""
    session, settings, ledger = visit.session, visit.settings, visit.view()
    found = reading(visit)
    document = checkpoint(
        ledger,
        notes.kept(visit, ledger).text,
        session.repo,
        session.folder,
        session_id=session.id,
        created=_moment(session.created),
        updated=datetime.now(UTC),  # to the microsecond: it tells which version an edited file started from
        operator=settings.operator or session.operator,
        domain=settings.domain or visit.project.name,
        trigger=session.history[-1].trigger if session.history else "manual",
        cycle=ledger.cycle,
        history=session.history,
        context=Context(tokens=found.tokens or 0, window=found.window or 0),
        origin=Origin(**session.model_dump(include=set(Origin.model_fields))),
    )
    edits.restore_unknown(document, session.unknown)
    return document


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
