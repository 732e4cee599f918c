"""What may not be kept or shown: the gaps in a transcript, and the sessions of folders that were excluded later."""

from __future__ import annotations

from typing import TYPE_CHECKING

from phoenix import settings
from phoenix.model import Event, Listing, Report, Session, Summary, Titled
from phoenix.paths import Env
from phoenix.text import count

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager


def is_excluded(session: Session | Listing, chosen: settings.Settings) -> bool:
    return chosen.excludes(session.folder) or (bool(session.start) and chosen.excludes(session.start))


def outside_gaps(session: Session, events: list[Event]) -> list[Event]:
    """Return the events that are in no gap. What a model writes of the whole session after a gap would retell it."""
    if not session.gaps:
        return events
    first = session.gaps[0][0]
    return [
        event
        for event in events
        if not any(start < event.line < end for start, end in session.gaps)
        if not (event.line > first and _retells(event))
    ]


def _retells(event: Event) -> bool:
    return isinstance(event, Summary | Report) or (isinstance(event, Titled) and not event.by_user)


def excluded_sessions(manager: SessionManager, chosen: settings.Settings) -> set[str]:
    """Return the ids of the stored sessions that ran in a folder which is excluded now."""
    if not chosen.exclude:
        return set()
    folders = [folder for folder in manager.sessions.folders() if chosen.excludes(folder)]
    return manager.sessions.ids_in(folders) if folders else set()


def excluded_notice(manager: SessionManager, env: Env) -> str:
    """Return how to erase what is still stored of excluded folders, or nothing."""
    chosen = settings.load(env)
    if chosen.problems or not (hidden := excluded_sessions(manager, chosen)):
        return ""
    example = manager.sessions.find(1, id=min(hidden))[0]
    return (
        f"{count(len(hidden), 'session')} of excluded folders reach no note or search, but are still stored. To erase "
        f"them, run `phoenix forget --project` in each, such as {example.folder}, or `phoenix forget --session ID`."
    )
