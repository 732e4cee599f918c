"""A project's memories in an export. Vectors are left out, and made again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from sqlite3 import Connection
from typing import Any, get_args

from pydantic import BaseModel, Field

from phoenix.ledger.scrubbing import Scrubber
from phoenix.memory import indexing, memories
from phoenix.memory.records import Memory, Progress, Standing
from phoenix.session.moving import Arrival, Departure

_AT_ONCE = 2000  # memories in one transaction
_SETTLED = get_args(Standing)  # of two machines' standings, the one that comes later here holds


class Echo(BaseModel):
    key: str  # of the memory that was said again
    project: str
    session: str
    line: int
    at: float


class Part(BaseModel):
    memories: list[Memory] = Field(default_factory=list)
    echoes: list[Echo] = Field(default_factory=list)
    progress: dict[str, Progress] = Field(default_factory=dict)  # by session


def exported(departure: Departure) -> dict[str, Any]:
    """Return the project's memories as a search would show them."""
    manager, project = departure.manager, departure.project
    indexing.catch_up(manager, project, inf)
    with manager.database.read() as db:
        stored = {each.key: each for each in memories.select(db, "project = ? ORDER BY id", project)}
        embedded = {row[0] for row in db.execute("SELECT memory FROM vectors")}
        query = """SELECT key, echoes.* FROM echoes JOIN memories ON id = memory WHERE memories.project = ?"""
        echoes = [Echo(**row) for row in db.execute(query, (project,))]
        read = [row[0] for row in db.execute("SELECT session FROM progress WHERE project = ?", (project,))]
        progress = {name: memories.progress(db, name) for name in read if name not in departure.hidden}
    shown = indexing.memory_search(manager, departure.env, None).corrected(stored.values())
    keys = {each.key for each in shown}
    part = Part(
        memories=[_portable(each, stored[each.key], has_vector=each.id in embedded) for each in shown],
        echoes=[each for each in echoes if each.key in keys and each.session not in departure.hidden],
    )
    scrubbed = {name: _scrubbed(state, Scrubber(manager.curated(project, name))) for name, state in progress.items()}
    return part.model_dump(mode="json", exclude_defaults=True, warnings=False) | {"progress": scrubbed}


def _portable(shown: Memory, stored: Memory, *, has_vector: bool) -> Memory:
    urgency = 1 + (shown.kind != "dialogue") if has_vector else shown.unembedded
    closed = bool(stored.closed & 1)  # what the user closed or forgot follows the curation file
    terms = _terms_left(shown, stored)
    return replace(shown, id=0, transcript="", echoes=[], unembedded=urgency, closed=closed, extra=terms)


def _terms_left(shown: Memory, stored: Memory) -> str:
    """Return the further search terms, without those of the words that were taken out."""
    before, after = (f"{each.about} {each.text} {each.why}".lower() for each in (stored, shown))
    return " ".join(term for term in shown.extra.split() if term in after or term not in before)


def _scrubbed(progress: Progress, scrubber: Scrubber) -> Any:
    data = scrubber.data(progress.model_dump(mode="json"))
    if progress.episode and data["episode"]["text"] != progress.episode.text:
        data["episode"] = None
    return data


def take_in(arrival: Arrival, part: Part) -> None:
    """Add the memories of the sessions that are taken, and join the echoes and standings of all."""
    manager = arrival.manager
    indexing.index_pins(manager)
    permitted = [each for each in part.memories if not arrival.is_barred(each.session)]
    for session_id, found in _by_session(arrival, permitted):
        for start in range(0, len(found), _AT_ONCE):
            with manager.database.write(30) as db:
                if not start and (session := arrival.taken.get(session_id)):
                    for since, until in session.ledger.abandoned:
                        memories.rewind(db, session_id, since, until)
                memories.put(db, found[start : start + _AT_ONCE])
    with manager.database.write(30) as db:
        memories.close(db, arrival.project, [each.key for each in permitted if each.closed])
        for memory in (each for each in permitted if each.standing):
            _join_standing(db, arrival.project, memory)
        for echo in (each for each in part.echoes if not arrival.is_barred(each.session)):
            _join_echo(db, arrival, echo)
        for name in arrival.taken.keys() & part.progress.keys():
            memories.save_progress(db, arrival.taken[name], part.progress[name], behind=False)


def _by_session(arrival: Arrival, found: list[Memory]) -> Iterator[tuple[str, list[Memory]]]:
    """Yield what is to be stored. Pins follow the curation file, and wisdom may have outlived its session."""
    manager, sessions = arrival.manager, defaultdict[str, list[Memory]](list)
    forgotten = manager.curated(arrival.project).forgotten
    for memory in (each for each in found if not each.pinned and each.key not in forgotten):
        sessions[memory.session].append(replace(memory, project=arrival.project))
    for name, own in sessions.items():
        if name in arrival.taken or not manager.sessions.revision(name):
            yield name, own


def _join_standing(db: Connection, project: str, theirs: Memory) -> None:
    if ours := memories.by_key(db, project, theirs.key):
        memories.set_standing(db, ours, max(ours.standing, theirs.standing, key=_SETTLED.index))


def _join_echo(db: Connection, arrival: Arrival, echo: Echo) -> None:
    """A project that is not in the export has another key on each machine, so an echo is known by its place alone."""
    db.execute(
        """INSERT OR IGNORE INTO echoes (memory, project, session, line, at)
        SELECT id, :project, :session, :line, :at FROM memories WHERE key = :key AND project = :own AND NOT EXISTS (
            SELECT 1 FROM echoes WHERE memory = id AND (session, line, at) = (:session, :line, :at))""",
        echo.model_dump() | {"project": arrival.keys.get(echo.project, echo.project), "own": arrival.project},
    )
