"""The note of a stored session, for each kind of reader."""

import time
from dataclasses import replace

from phoenix import repo
from phoenix.lifecycle import handoff, recall, rhythm
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import FULL_NOTE, Drift, Ledger, Note, Occasion, Reader
from phoenix.render.note import note
from phoenix.text import count

Extras = dict[str, list[str]]


def ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{count(int(seconds // size), unit)} ago"
    return "just now"


def _occasion(visit: OpenSession, origin: str) -> Occasion:
    session = visit.session
    return Occasion(origin, "next", repo=session.repo, root=session.folder, pointer=f"phoenix show {session.short}")


def kept(visit: OpenSession, ledger: Ledger, reader: Reader = "next") -> Note:
    """The note as it stands, such as inside a checkpoint."""
    return note(ledger, replace(_occasion(visit, f"session {visit.session.short}"), reader=reader))


def after_compaction(visit: OpenSession, number: int, summary: str) -> Note:
    ledger = visit.view()
    occasion = _occasion(visit, f"this session, after compaction {number}")
    return note(ledger, replace(occasion, reader="same", summary=summary, extras=sections(visit, visit, ledger)))


def handed_on(
    source: OpenSession,
    reader: OpenSession,
    ledger: Ledger,
    drift: Drift | None,
    budget: int = FULL_NOTE,
    more: Extras | None = None,
) -> Note:
    """The note of the `source` session for another one. `ledger` is the source's, as that reader may see it."""
    session = source.session
    ending = (
        "was cleared"
        if session.cleared
        else {"live": "was last active", "crashed": "crashed"}.get(session.state, "ended")
    )
    occasion = _occasion(source, f"earlier session {session.short}, which {ending} {ago(session.active)}")
    extras = sections(source, reader, ledger) | (more or {})
    with reader.keeper.errors.catch("rhythm"):
        occasion = replace(occasion, asides=rhythm.sections(source) if reader.settings.rhythm_note else {})
    return note(ledger, replace(occasion, budget=budget, drift=drift, extras=extras))


def pins_only(visit: OpenSession, budget: int, more: Extras | None = None) -> Note:
    ledger = Ledger(items=visit.curated.pins())
    extras = sections(visit, visit, ledger) | (more or {})
    if not (ledger.items or extras):
        return Note("")
    return note(
        ledger, Occasion("what is kept for this project", "next", budget, pointer="phoenix list", extras=extras)
    )


def sections(source: OpenSession, reader: OpenSession, ledger: Ledger) -> Extras:
    """What memory and the concept map add. A failure of theirs must not cost the note."""
    found: Extras = {}
    with reader.keeper.errors.catch("recall"):
        found |= recall.sections(reader, ledger)
    with reader.keeper.errors.catch("concepts"):
        found |= handoff.sections(source, ledger)
    return {heading: lines for heading, lines in found.items() if lines}


def drift_since(source: OpenSession, reader: OpenSession) -> Drift | None:
    """What changed between the source's last look at the repository and the reader's."""
    then, now = source.session.repo, reader.session.repo
    return repo.drift(reader.project, reader.env, then, now) if then and now else None
