"""Finds the earlier sessions whose work a new one may continue."""

import time
from pathlib import Path

from phoenix.model import Listing, Sections
from phoenix.session import OpenSession, privacy
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import ago

STALE = 14 * 86400  # seconds after which a session is only pointed to
_RECENT = 20  # sessions among which a prompt may name older work


def cleared(opened: OpenSession) -> OpenSession | None:
    """Return the session that was cleared. Nothing links it to the new one but the client that ran both."""
    session = opened.session
    same = {"client": session.client} if session.client else {"folder": session.folder, "state": "ended"}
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


def latest(opened: OpenSession) -> Listing | None:
    """Return the last session that did work in this worktree and is over, or in an editor, may be.

    This branch goes before others, and one started in this very folder before the rest. A linked worktree is made for
    one branch, so its folder alone ties no work to it.
    """
    session = opened.session
    branch = session.repo.branch if session.repo else ""
    is_tied_to_branch = branch and (opened.project.root / ".git").is_file()
    for also in [{"branch": branch}] if is_tied_to_branch else [{"branch": branch}, {}]:
        found = [each for each in _finished(opened, folder=session.folder, **also) if each.project == session.project]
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
    return sorted(found, key=lambda each: -each.active)[:_RECENT]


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
    return f"`phoenix resume {other.id[:8]}`: {facts}"
