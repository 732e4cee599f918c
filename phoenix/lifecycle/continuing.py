"""With `auto`, a prompt decides which earlier work the model is handed, if any.

Until then the session holds the likeliest, so that `show`, `forget` and `/handoff` find it.
"""

import time
from contextlib import suppress
from functools import lru_cache, partial

from phoenix.errors import UserError
from phoenix.ledger import continuation
from phoenix.lifecycle import earlier, handing
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger
from phoenix.session import OpenSession, SessionManager, refreshing, saving, sync_transcript
from phoenix.text import short_id

_LOOK_AGAIN = 30  # seconds after which the start's look at the repository is too old for a note


def await_prompt(opened: OpenSession) -> None:
    opened.session.continuation = "undecided"
    opened.manager.in_background(f"topics {opened.session.project}", partial(_candidates, opened), 0.25)


def on_prompt(opened: OpenSession, prompt: str) -> str:
    """Return the note of the work that a prompt takes up, or nothing."""
    session = opened.session
    if session.left_at is not None and (news := _on_return(opened)):
        return news
    if not session.continuation:
        return ""
    found = _candidates(opened)
    if session.continuation == "declined":
        place = continuation.asked_for(prompt, list(found.values())) if found else None
    else:
        found = found if session.ancestors else {"": continuation.topics(Ledger())} | found
        place = continuation.continued(prompt, list(found.values())) if prompt else 0
    if place is not None and (chosen := list(found)[place]):
        return hand_over(opened, chosen)
    if session.continuation == "undecided":
        _decline(opened)
    return ""


def _on_return(opened: OpenSession) -> str:
    """Return the note of what was done on another host, if this session has stood still since it was left."""
    session = opened.session
    has_stood_still, session.left_at = session.left_at == session.ledger.last_line, None
    source = earlier.successor(opened) if has_stood_still and handing.amount(opened, "startup") != "off" else None
    return handing.take_back(source, opened) if source else ""


def on_step(opened: OpenSession) -> str:
    """Return the likeliest work's note if the model is at work on a prompt that no hook has judged."""
    return on_prompt(opened, "") if opened.session.continuation == "undecided" and opened.session.ledger.turn else ""


def hand_over(opened: OpenSession, chosen: str) -> str:
    session = opened.session
    was_cleared, session.handed_at = chosen in session.lineage, session.cursor.line
    if session.continuation == "undecided":
        lineage = session.lineage if was_cleared else []
        handing.drop(opened)
        session.lineage = lineage
    if session.repo and time.time() - session.repo.at > _LOOK_AGAIN:
        saving.look_at_repo(opened)
    source = opened.manager.peek(chosen)
    is_midway = source.session.cleared or source.session.state == "live"
    text = handing.take_over(source, opened, FULL_NOTE if is_midway else STARTUP_NOTE)
    sync_transcript(opened, opened.manager.runtime.read_seconds)
    return text


def _decline(opened: OpenSession) -> None:
    session = opened.session
    if session.ancestors:
        name = short_id(session.ancestors[-1])
        opened.tell(f"Phoenix: this looks like another task. `/phoenix resume {name}` brings in the earlier work.")
    handing.drop(opened)
    session.continuation = "declined"
    refreshing.refresh(opened)


def _candidates(opened: OpenSession) -> dict[str, continuation.Topics]:
    """Return the subjects of the work that may be taken up, by session, the likeliest first."""
    manager, session = opened.manager, opened.session
    names = [*session.ancestors[-1:], *(listing.id for listing in earlier.recent(opened))]
    found: dict[str, continuation.Topics] = {}
    superseded: set[str] = set()
    for name in names:
        if name not in found and name not in superseded:
            with suppress(UserError):  # it has just been erased
                found[name], ancestors = _topics(manager, name, manager.sessions.revision(name))
                superseded.update(ancestors)
    return found


@lru_cache(maxsize=100)
def _topics(manager: SessionManager, session_id: str, revision: str) -> tuple[continuation.Topics, list[str]]:
    source = manager.peek(session_id)
    if source.session.fresh:
        raise UserError("It hands nothing on.")
    return continuation.topics(source.session.ledger), source.session.ancestors
