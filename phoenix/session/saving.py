"""Writes a session's checkpoint."""

import time
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from phoenix import attention, repo
from phoenix.model import Checkpoint, Context, Origin, Trigger, Write
from phoenix.render.checkpoint import checkpoint
from phoenix.session import edits, notes, standing
from phoenix.session.gauging import read_pressure
from phoenix.session.opened import OpenSession
from phoenix.store import checkpoints
from phoenix.store.files import try_lock, write_atomically

_MOST_HISTORY = 1000


def write(opened: OpenSession, trigger: Trigger | None) -> Path:
    """Write the checkpoint and return its path. Without a trigger, the last write is brought up to date."""
    session, manager = opened.session, opened.manager
    if trigger:
        opened.require_on()
    edits.absorb(opened, before_writing=True)
    look_at_repo(opened)
    name_operator(opened)
    before = session.history
    if trigger:
        this = Write(
            trigger=trigger,
            at=_moment(time.time()),
            tokens=read_pressure(opened).tokens or 0,
            cycle=session.ledger.cycle,
        )
        session.history = [*before[1 - _MOST_HISTORY :], this]
    document = current(opened)
    text = checkpoints.text_of(document)
    place = checkpoints.folder(manager.home, opened.project)
    try:
        if session.file and Path(session.file).parent == place and not _tells_too_much(opened):
            write_atomically(Path(session.file), text)
        else:
            _write_first(opened, place, text)
    except OSError:
        session.history = before
        raise
    session.triggers.reported = False
    if session.triggers.due == "quiet":
        session.triggers.due = ""
    with manager.errors.catch("store"):
        manager.sessions.keep_checkpoint(session, edits.stamp(document), text, 0.1 if opened.is_tick else 1)
    manager.each_feature(lambda feature: feature.on_checkpoint(opened))
    return Path(session.file)


def _write_first(opened: OpenSession, place: Path, text: str) -> None:
    session, home = opened.session, opened.manager.home
    with try_lock(home / "run" / "names.lock", 1) as is_free:  # or another session may be taking the same name
        words = topic(opened) if is_free else [session.short]
        path = checkpoints.free_name(place, session.id, session.created, words)
        write_atomically(path, text)
    if session.file and Path(session.file) != path:
        delete_files(opened)
    if not path.is_relative_to(home):
        write_atomically(written_mark(home, session.project, session.id), "")
    session.file = str(path)


def written_mark(home: Path, project: str, session_id: str) -> Path:
    """Return the file that shows a checkpoint inside a project to be this machine's own."""
    return home / "projects" / project / "written" / sha256(session_id.encode()).hexdigest()[:32]


def _tells_too_much(opened: OpenSession) -> bool:
    """Whether the file's name has words of the goal that have since been forgotten or redacted."""
    goal = opened.session.title
    if "[redacted]" not in goal and opened.curated.without_forgotten(goal) == goal:
        return False
    allowed = " ".join(["session", opened.session.short, *topic(opened)]).lower()
    named = Path(opened.session.file).name.removesuffix(checkpoints.SUFFIX).split("-")[3:]
    return any(word not in allowed and not (word.isdecimal() and len(word) < 3) for word in named)


def topic(opened: OpenSession) -> list[str]:
    """The first words of the goal that carry meaning, as they were spelt."""
    goals = [item.text for item in opened.session.ledger.items if item.kind == "goal"]
    goal = opened.curated.without_forgotten(opened.session.title or "".join(goals[-1:]))
    return [word for word in goal.split() if attention.terms(word) and "://" not in word and "[redacted]" not in word]


def name_operator(opened: OpenSession) -> None:
    opened.session.operator = opened.session.operator or repo.user_name(opened.project.root, opened.env)


def look_at_repo(opened: OpenSession) -> None:
    session = opened.session
    if opened.project.root.is_dir():
        session.repo = repo.state(opened.project, opened.env, session.ledger.files)


def current(opened: OpenSession) -> Checkpoint:
    """The checkpoint as it would be written now."""
    session, settings, ledger = opened.session, opened.settings, opened.view()
    found = read_pressure(opened)
    standing.note_written(session, ledger)
    document = checkpoint(
        ledger,
        notes.kept(opened, ledger).text,
        session.repo,
        session.folder,
        session_id=session.id,
        created=_moment(session.created),
        updated=datetime.now(UTC),  # to the microsecond: it tells which version an edited file started from
        operator=settings.operator or session.operator,
        domain=settings.domain or opened.project.name,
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


def delete_files(opened: OpenSession) -> None:
    """Delete the session's checkpoint, and all beside it that may quote the session."""
    session = opened.session
    for feature in opened.manager.features:
        feature.on_erase(opened)
    checkpoints.draft(opened.manager.home, session.project, session.id).unlink(missing_ok=True)
    if session.file:
        file = Path(session.file)
        file.unlink(missing_ok=True)
        for copy in file.parent.glob("*"):  # those that were set aside, and those that a killed writer left
            if copy.name.startswith((f"{file.name}.damaged-", f".{file.name[:100]}.")):
                copy.unlink()
