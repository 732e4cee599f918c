"""A session from what was stored of it: a row of any format or, failing that, its checkpoint."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from phoenix.extract.upgrade import upgraded
from phoenix.hosts import process
from phoenix.model import Checkpoint, Origin, RepoState, Session
from phoenix.paths import Env
from phoenix.render.checkpoint import ledger_of
from phoenix.session.opened import ENDLESS, OpenSession
from phoenix.session.sync import only_inherited, start_over, sync_transcript
from phoenix.store import checkpoints
from phoenix.store.cleaning import redacted_again
from phoenix.store.sessions import FORMAT, Stored
from phoenix.text import short_id

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager

_CURT = 80  # characters of a last reply that shows no work
_ENDED_BY: dict[str, Literal["ended", "crashed"]] = {"session_end": "ended", "crash": "crashed"}


def session_of(manager: SessionManager, session_id: str, stored: Stored) -> Session:
    """Return the session in a row. One that is invalid is reported, and made again from what else is known."""
    try:
        if stored.format == FORMAT:
            return Session.model_validate_json(stored.body)
        return _from_format_1(redacted_again(json.loads(stored.body)))
    except (ValueError, LookupError, TypeError, AttributeError):
        manager.errors.warn(
            f"The stored state of session {short_id(session_id)} is invalid. Its checkpoint and transcript rebuild it."
        )
    listed = manager.sessions.find(1, id=session_id)[0].model_dump(include=set(Session.model_fields))
    if kept := manager.sessions.checkpoints(session_id):
        document = checkpoints.parse(kept[0][2], session_id)
        return revived(manager, document, Path(listed["file"]), {}).model_copy(update=listed)
    return Session(**listed, created=listed["active"])


def _from_format_1(old: dict[str, Any]) -> Session:
    cursor, handoff = old.get("cursor", {}), old.get("handoff")
    new = {
        "ledger": upgraded(old["ledger"]),
        "cursor": cursor | {"state": cursor},
        "folds": {name: old.get(name) for name in ("signs", "rhythm")},
        "pending": {"handoffrequest": handoff} if handoff else {},
    }
    return Session.model_validate(old | new)


def revived(manager: SessionManager, document: Checkpoint, file: Path, env: Env) -> Session:
    """Return the session that wrote a checkpoint, read anew from its transcript if that is still there."""
    origin, ledger = document.origin or Origin(), ledger_of(document)
    is_running = origin.client and process.is_running(origin.client, "")
    session = Session(
        id=document.session_id,
        **origin.model_dump(include=set(Origin.model_fields)),
        state=_ENDED_BY.get(document.trigger, "live" if is_running else "crashed"),
        env=env,
        created=document.created.timestamp() if document.created else 0,
        active=document.updated.timestamp() if document.updated else file.stat().st_mtime,
        operator=document.operator,
        file=str(file),
        history=document.history,
        repo=RepoState(branch=document.work.branch, commit=document.work.commit),
        ledger=ledger,
        steps=len(document.key_files) + (len(document.work.stopping_point) > _CURT),
    )
    pressed = [write.cycle for write in document.history if write.trigger == "pressure"]
    session.triggers.pressure = max(pressed, default=0)
    _read_anew(manager.copy_of(session))
    return session


def _read_anew(opened: OpenSession) -> None:
    """The transcript knows more than the checkpoint, except for what was inherited. The curation file has the pins."""
    ledger = opened.session.ledger
    ledger.items = [item for item in ledger.items if not item.pinned]
    opened.session.off = any(end == ENDLESS for _, end in opened.session.gaps)
    if opened.transcript.end() is not None and not (opened.is_off or opened.session.moved_on):
        start_over(opened.session, only_inherited(ledger))
        sync_transcript(opened)
