"""Picking up a handoff, and the concept map's part of any note."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from phoenix import repo
from phoenix.errors import UserError
from phoenix.handoff import joining, pickup, reading
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.places import BUFFER, PAGE, inside
from phoenix.handoff.reading import Found
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger, Note
from phoenix.paths import signature
from phoenix.session import OpenSession

_RECENT = 14 * 86400  # seconds for which somebody else's handoff is pointed to


def project_note(opened: OpenSession) -> Note | None:
    """Return the note of the repository's handoff, with the user's pins."""
    with opened.manager.errors.catch("handoff"):
        page = _offered(opened, PAGE)
        data = None if page and page.checkpoint else _offered(opened, BUFFER)
        if found := page or data:
            name = PAGE if page else BUFFER
            document = joining.joined(page.document, data.document) if page and data else found.document
            found = Found(document, found.checkpoint, _concepts(opened, opened.project.root))
            made = _note(opened, found, name, "the repository's handoff,", STARTUP_NOTE)
            opened.tell(f"Phoenix: picked up the repository's handoff, {name}{pickup.byline(document)}.")
            return made
    return None


def _offered(opened: OpenSession, name: str) -> Found | None:
    """Load one handoff file. If it is invalid, warn and return None."""

    path = opened.project.root / name
    with opened.manager.errors.catch("handoff"):
        if path.exists() and inside(opened.project.root, name).stat().st_size > 2:
            found = reading.load(path)
            return found if pickup.has_content(found.document) else None
    return None


def file_note(opened: OpenSession, path: Path) -> Note:
    """Return the note of a file that is no checkpoint of a session in the store."""
    found = reading.load(path)
    buffer = found.buffer or _concepts(opened, reading.root_of(path)) or _concepts(opened, opened.project.root)
    if not (pickup.has_content(found.document) or (found.buffer and found.buffer.questions())):
        raise UserError(f"{path} holds nothing to resume from: its sections are empty.")
    return _note(opened, replace(found, buffer=buffer), path.name, "the handoff in", FULL_NOTE)


def _note(opened: OpenSession, found: Found, name: str, origin: str, budget: int) -> Note:

    then, drift = pickup.repo_of(found.document), None
    if opened.project.git and then.commit:
        now = opened.session.repo or repo.state(opened.project, opened.env)
        drift = repo.drift(opened.project, opened.env, then, now)
    return pickup.note_of(found, name, origin, opened.curated, drift, budget, opened.host.measure)


def sections(source: OpenSession, ledger: Ledger) -> dict[str, list[str]]:
    """Return the concept map's terms that the session used, and a pointer to somebody else's recent handoff."""
    session = source.session
    if not (buffer := _concepts(source, Path(session.folder))):
        return {}

    found = pickup.concept_lines(buffer, ledger)
    written = pickup.written(buffer)
    if written > session.created - _RECENT and not source.manager.sessions.revision(buffer.meta("session_id")):
        name = PAGE if signature(Path(session.folder, PAGE)) else BUFFER
        age = "that is newer than this work" if written > session.active else "from elsewhere"
        found["Handoff"] = [f"The repository holds a handoff {age}: `phoenix resume {name}` prints it."]
    return found


def _concepts(opened: OpenSession, root: Path) -> Buffer | None:
    """Return a project's handoff.json, which is cached: only read it. If it is invalid, warn and return None."""
    if seen := signature(root / BUFFER):
        with opened.manager.errors.catch("concepts"):
            return _load(root, seen)
    return None


@lru_cache(maxsize=16)
def _load(root: Path, seen: str) -> Buffer:

    return Buffer.load(inside(root, BUFFER))
