"""Picking up a handoff. `phoenix.handoff` is imported late: most projects have none, and every start comes here."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from phoenix import repo
from phoenix.errors import UserError
from phoenix.handoff.places import BUFFER, PAGE, inside
from phoenix.lifecycle import gate
from phoenix.lifecycle.keeper import OpenSession, SessionManager, new_session
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger, Note, Project
from phoenix.paths import Env, signature

if TYPE_CHECKING:
    from phoenix.handoff.buffer import Buffer
    from phoenix.handoff.reading import Found

_RECENT = 14 * 86400  # seconds for which somebody else's handoff is pointed to


def offer(visit: OpenSession) -> str:
    """At a start with no local history: the note of the repository's handoff, with the user's pins. Else empty."""
    root = visit.project.root
    if not (signature(root / PAGE) or signature(root / BUFFER)):
        return ""
    with visit.keeper.errors.catch("handoff"):
        from phoenix.handoff import joining, pickup, reading

        page = _offered(visit, PAGE)
        data = None if page and page.checkpoint else _offered(visit, BUFFER)
        if found := page or data:
            name = PAGE if page else BUFFER
            document = joining.joined(page.document, data.document) if page and data else found.document
            found = reading.Found(document, found.checkpoint, _concepts(visit, root))
            made = _note(visit, found, name, "the repository's handoff,", STARTUP_NOTE)
            gate.open_cycle(visit.session, visit.session.ledger.cycle, made.shown)
            visit.tell(f"Phoenix: picked up the repository's handoff, {name}{pickup.byline(document)}.")
            return made.text
    return ""


def _offered(visit: OpenSession, name: str) -> "Found | None":
    """A file that is bad is a warning, and leaves the start to the other."""
    from phoenix.handoff import pickup, reading

    path = visit.project.root / name
    with visit.keeper.errors.catch("handoff"):
        if path.exists() and inside(visit.project.root, name).stat().st_size > 2:
            found = reading.load(path)
            return found if pickup.has_content(found.document) else None
    return None


def resume(keeper: SessionManager, project: Project, env: Env, path: Path) -> str:
    """The note of a file that is no checkpoint of a session in the store."""
    from phoenix.handoff import pickup, reading

    visit = OpenSession(keeper, new_session("", project, env), saved=False)
    found = reading.load(path)
    buffer = found.buffer or _concepts(visit, reading.root_of(path)) or _concepts(visit, project.root)
    if not (pickup.has_content(found.document) or (found.buffer and found.buffer.questions())):
        raise UserError(f"{path} holds nothing to resume from: its sections are empty.")
    return _note(visit, replace(found, buffer=buffer), path.name, "the handoff in", FULL_NOTE).text


def _note(visit: OpenSession, found: "Found", name: str, origin: str, budget: int) -> Note:
    from phoenix.handoff import pickup

    then, drift = pickup.repo_of(found.document), None
    if visit.project.git and then.commit:
        now = visit.session.repo or repo.state(visit.project, visit.env)
        drift = repo.drift(visit.project, visit.env, then, now)
    return pickup.note_of(found, name, origin, visit.curated, drift, budget)


def sections(source: OpenSession, ledger: Ledger) -> dict[str, list[str]]:
    """The terms of the concept map that the session used, and a pointer to a recent handoff of somebody else's."""
    session = source.session
    if not (buffer := _concepts(source, Path(session.folder))):
        return {}
    from phoenix.handoff import pickup

    found = pickup.concept_lines(buffer, ledger)
    written = pickup.written(buffer)
    if written > session.created - _RECENT and not source.keeper.sessions.revision(buffer.meta("session_id")):
        name = PAGE if signature(Path(session.folder, PAGE)) else BUFFER
        age = "that is newer than this work" if written > session.active else "from elsewhere"
        found["Handoff"] = [f"The repository holds a handoff {age}: `phoenix resume {name}` prints it."]
    return found


def _concepts(visit: OpenSession, root: Path) -> "Buffer | None":
    """A project's handoff.json, which is shared: only read it. A bad one is a warning."""
    if seen := signature(root / BUFFER):
        with visit.keeper.errors.catch("concepts"):
            return _load(root, seen)
    return None


@lru_cache(maxsize=16)
def _load(root: Path, seen: str) -> "Buffer":
    from phoenix.handoff.buffer import Buffer

    return Buffer.load(inside(root, BUFFER))
