"""The rhythm of a session in hand, and of several."""

from pathlib import Path

from phoenix.model import Item, Ledger
from phoenix.rhythm import files, pods, project, render
from phoenix.rhythm.fold import MOST_BEATS
from phoenix.rhythm.records import Indexed, Rhythm, SessionRhythm
from phoenix.rhythm.signature import record
from phoenix.session import OpenSession


def of(opened: OpenSession, latest: int = MOST_BEATS) -> SessionRhythm:
    """Return the rhythm of the `latest` turns. It works on a copy, since a job may ask while an event is folded in."""
    state, session = opened.fold(Rhythm), opened.session
    copy = state.model_copy(update={"beats": state.beats[-latest:], "pods": state.pods.copy()})
    return record(copy, session.id, session.gauge.model, session.created)


def loose_ends(opened: OpenSession) -> list[Item]:
    """Return the threads, steps and ideas of `opened.view()`, for much less than the whole view costs."""
    curated, kinds = opened.curated, ("thread", "step", "idea")
    items = [item for item in opened.session.ledger.items if item.kind in kinds or item.id in curated.edits]
    return curated.view(Ledger(items=items)).live(*kinds)


def indexed(opened: OpenSession, found: SessionRhythm) -> Indexed:
    """Return the session's entry in an index. It is unresolved if it leaves a thread or a next step of its own."""
    own = [item for item in loose_ends(opened) if item.kind != "idea" and item.source.line and not item.source.session]
    name = files.beside(Path(opened.session.file)).name if opened.session.file else ""
    return project.entry(found, name, unresolved=bool(own))


class Overview:
    """Several sessions' rhythm, for the report and the terminal."""

    words = render

    def __init__(self, sessions: list[OpenSession]) -> None:
        self._sessions = {each.session.id: each for each in sessions}
        self.found = {name: of(each) for name, each in self._sessions.items()}
        self.entries = {name: indexed(each, self.found[name]) for name, each in self._sessions.items()}
        self.index = project.index(entry for entry in self.entries.values() if entry.total_turns)

    def pod(self, session_id: str, item: Item) -> str:
        """Return how ripe a parked idea is. Empty for any other item."""
        return pods.state(self._sessions[session_id].fold(Rhythm), item) if pods.is_pod(item) else ""
