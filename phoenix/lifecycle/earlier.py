"""Finds the earlier sessions whose work a new one may continue."""

import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts import Host, pause_of
from phoenix.hosts.protocol import Pause
from phoenix.model import Listing, Sections, is_conversation
from phoenix.session import OpenSession, SessionManager, privacy, sync_transcript
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import ago, short_id

STALE = 14 * 86400  # seconds after which a session is only pointed to
JUST_NOW = 3600  # seconds
_OPEN = 5  # running sessions that are looked at
_RECENT = 20  # sessions among which a prompt may name older work


def cleared(opened: OpenSession) -> OpenSession | None:
    """Return the session that was cleared. Nothing links it to the new one but the client that ran both."""
    session = opened.session
    if session.shares_client:
        return left_off(opened) or next(iter(_neighbours(opened)), None)
    same = {"client": session.client} if session.client else {"folder": session.folder, "state": "ended"}
    same = {"project": session.project} if is_conversation(session.project) else same
    for listing in opened.manager.sessions.find(5, **same):
        if (
            listing.id != session.id
            and listing.project == session.project
            and listing.client_born in (session.client_born, "")
        ):
            source = opened.manager.peek(listing.id)
            if source.session.cleared or session.client:
                return source
    return None


def _neighbours(opened: OpenSession) -> list[OpenSession]:
    """Return the sessions that a shared client may have left for this one, the likeliest first.

    It does not tell which terminal ran which. They are those of this folder that are not at work, nor left before.
    """
    session, manager = opened.session, opened.manager
    listed = manager.sessions.find(_OPEN, client=session.client, folder=session.folder)
    found = [
        manager.peek(each.id) for each in listed if each.id != session.id and each.client_born == session.client_born
    ]
    gone = {name for each in found for name in each.session.lineage}
    return [
        each
        for each in found
        if each.session.id not in gone and (each.session.state != "live" or pause_of(each.transcript))
    ]


def left_off(opened: OpenSession) -> OpenSession | None:
    """Return a session that a shared client may just have left for this one, and in which Phoenix was off."""
    off = (each for each in _neighbours(opened) if each.session.off)
    return next((each for each in off if time.time() - each.session.active < JUST_NOW), None)


def latest(opened: OpenSession) -> Listing | None:
    """Return the last session that did work in this worktree and is over or at rest, or in an editor, may be.

    This branch goes before others, and one started in this very folder before the rest. A linked worktree is made for
    one branch, so its folder alone ties no work to it.
    """
    session = opened.session
    branch = session.repo.branch if session.repo else ""
    is_tied_to_branch = branch and (opened.project.root / ".git").is_file()
    for also in [{"branch": branch}] if is_tied_to_branch else [{"branch": branch}, {}]:
        found = _finished(opened, folder=session.folder, project=session.project, **also)
        if found:
            return min(found, key=lambda each: (each.start or each.folder) != (session.start or session.folder))
    return None


def recent(opened: OpenSession) -> list[Listing]:
    """Return the project's latest sessions whose work may be taken up, in any of its worktrees."""
    hidden = privacy.excluded_sessions(opened.manager, opened.settings)
    found = _finished(opened, project=opened.session.project)
    return [each for each in found if each.id not in hidden and time.time() - each.active < STALE]


def _finished(opened: OpenSession, **equal: object) -> list[Listing]:
    """Only another unattended run continues the work of one."""
    session, find = opened.session, opened.manager.sessions.find
    found = [
        each
        for attended in {True, session.attended}
        for each in find(_RECENT, over=session.announces_end, worked=True, attended=attended, **equal)
        if each.id != session.id and each.state != "imported"
    ]
    found += [
        each
        for each in (_at_rest(opened) if session.announces_end else ())
        if each.worked and each.attended in (True, session.attended) and equal.items() <= dict(each).items()
    ]
    return sorted(found, key=lambda each: -each.active)[:_RECENT]


def _at_rest(opened: OpenSession) -> list[Listing]:
    """Return the project's latest sessions that have not ended, but that the user may have left.

    That is one which a usage limit has stopped, or one between turns: on another host, or on one that is slow to tell.
    """
    manager, found = opened.manager, []
    for each in manager.sessions.find(_OPEN, state="live", project=opened.session.project):
        if each.id != opened.session.id:
            host, location, shares_client = _whereabouts(manager, each.id, manager.sessions.revision(each.id))
            pause = _pause(manager, host.name, location, host.transcript(location).end())
            if pause == "limit" or (pause and (shares_client or host is not opened.host)):
                found.append(each)
    return found


@lru_cache(maxsize=100)
def _whereabouts(manager: SessionManager, session_id: str, revision: str) -> tuple[Host, str, bool]:
    session = manager.held().get(session_id) or manager.load(session_id)
    return (
        (manager.host(session.host), session.transcript, session.shares_client)
        if session
        else (manager.host(), "", False)
    )


@lru_cache(maxsize=100)
def _pause(manager: SessionManager, host: str, location: str, end: int | None) -> Pause:
    return pause_of(manager.host(host).transcript(location))


def catch_up(opened: OpenSession) -> None:
    """Store the last rows of the sessions at rest. No hook runs when a usage limit ends a turn."""
    for each in () if opened.is_copy else _at_rest(opened):
        with suppress(UserError), opened.manager.open(each.id, tick=True) as other:
            sync_transcript(other)
        opened.manager.flush(each.id)


def successor(opened: OpenSession) -> OpenSession | None:
    """Return the latest session that has gone on with this one's work, and is over or at rest."""
    catch_up(opened)
    later = (opened.manager.peek(each.id) for each in recent(opened)[:_OPEN])
    return next((each for each in later if opened.session.id in each.session.ancestors), None)


def other_sessions(opened: OpenSession, source: OpenSession | None) -> Sections:
    passed = {opened.session.id, *([source.session.id, *source.session.ancestors] if source else [])}
    listed = opened.manager.sessions.find(12, project=opened.session.project)
    passed |= privacy.excluded_sessions(opened.manager, opened.settings)
    others = [_name(each) for each in listed if each.id not in passed and _is_worth_naming(each)]
    return {"Other sessions of this project": others[:3]} if others else {}


def _is_worth_naming(other: Listing) -> bool:
    is_recent_work = other.worked and other.state != "imported" and time.time() - other.active < STALE
    return is_recent_work and (other.attended or other.state == "live")


def _name(other: Listing) -> str:
    topic = Path(other.file).name.removesuffix(SUFFIX)[11:]
    when = "still running" if other.state == "live" else f"ended {ago(other.active)}"
    facts = ", ".join(fact for fact in (topic, other.branch and f"branch {other.branch}", when) if fact)
    return f"`phoenix resume {short_id(other.id)}`: {facts}"
