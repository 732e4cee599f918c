"""Tells whether a model, and not the user, changed a checkpoint file."""

import os
from pathlib import Path

from pydantic import BaseModel, Field

from phoenix.model import Session
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript

_MOST_SESSIONS = 8  # of the project's latest, whose models may have come upon the file
_READING_TIME = 0.1  # seconds for each


class Authorship(BaseModel):
    settled: dict[str, int] = Field(default_factory=dict)  # by session: the line up to which its writes are dealt with
    distrusted: str = ""  # the version of the file that still holds a model's refused changes


def writes_by_models(opened: OpenSession) -> dict[str, int]:
    """Return, by session, the line at which its model changed the file since that was last taken in."""
    session, manager, state = opened.session, opened.manager, opened.fold(Authorship)
    lines = {session.id: _last_write(session, session.file)}
    if state.distrusted and state.distrusted.encode() in Path(session.file).read_bytes():
        return lines
    for listed in manager.sessions.find(_MOST_SESSIONS, project=session.project):
        if listed.id != session.id and listed.active >= session.created:
            other = manager.peek(listed.id)
            sync_transcript(other, _READING_TIME)
            lines[listed.id] = _last_write(other.session, session.file)
    return {name: line for name, line in lines.items() if line > state.settled.get(name, 0)}


def settle(opened: OpenSession, writes: dict[str, int]) -> None:
    """Note that these writes, and those of the session's own model, are dealt with. The next edit may be the user's."""
    session = opened.session
    if line := _last_write(session, session.file):
        opened.fold(Authorship).settled[session.id] = line
    if writes:
        opened.fold(Authorship).settled.update(writes)


def distrust(opened: OpenSession, version: str) -> None:
    """Count every edit of this version as the model's, or the user's next save would carry its changes through."""
    opened.fold(Authorship).distrusted = version.removesuffix("+00:00")


def _last_write(session: Session, file: str) -> int:
    name = os.path.basename(file)
    named = (each for each in session.ledger.files.values() if each.role != "read" and each.path.endswith(name))
    return max((each.line for each in named if os.path.realpath(each.path) == os.path.realpath(file)), default=0)
