"""The note of a stored session, for each kind of reader."""

from dataclasses import replace
from pathlib import Path

from phoenix import repo
from phoenix.errors import UserError
from phoenix.model import FULL_NOTE, Drift, Ledger, Note, Occasion, Reader, Sections
from phoenix.render.note import note
from phoenix.session.opened import OpenSession
from phoenix.text import ago


def _occasion(opened: OpenSession, origin: str) -> Occasion:
    session = opened.session
    pointer = f"phoenix show {session.short}"
    return Occasion(
        origin, "next", repo=session.repo, root=session.folder, pointer=pointer, measure=opened.host.measure
    )


def kept(opened: OpenSession, ledger: Ledger, reader: Reader = "next") -> Note:
    """Return the note as it stands, such as inside a checkpoint."""
    return note(ledger, replace(_occasion(opened, f"session {opened.session.short}"), reader=reader))


def after_compaction(opened: OpenSession, number: int, summary: str) -> Note:
    ledger = opened.view()
    occasion = _occasion(opened, f"this session, after compaction {number}")
    return note(ledger, replace(occasion, reader="same", summary=summary, extras=sections(opened, opened, ledger)))


def handed_on(
    source: OpenSession,
    reader: OpenSession,
    ledger: Ledger,
    drift: Drift | None,
    budget: int = FULL_NOTE,
    more: Sections | None = None,
) -> Note:
    """Return the note of the `source` session for another one. `ledger` is the source's, as that reader may see it."""
    session = source.session
    ending = (
        "was cleared"
        if session.cleared
        else {"live": "was last active", "crashed": "crashed"}.get(session.state, "ended")
    )
    occasion = _occasion(source, f"earlier session {session.short}, which {ending} {ago(session.active)}")
    extras = sections(source, reader, ledger) | (more or {})
    asides = dict(reader.manager.each_feature(lambda feature: feature.asides(source, reader).items()))
    measure = reader.host.measure
    return note(ledger, replace(occasion, budget=budget, drift=drift, extras=extras, asides=asides, measure=measure))


def pins_only(opened: OpenSession, budget: int, more: Sections | None = None) -> Note:
    ledger = Ledger(items=opened.curated.pins())
    extras = sections(opened, opened, ledger) | (more or {})
    if not (ledger.items or extras):
        return Note("")
    return note(
        ledger,
        Occasion(
            "what is kept for this project",
            "next",
            budget,
            pointer="phoenix list",
            extras=extras,
            measure=opened.host.measure,
        ),
    )


def sections(source: OpenSession, reader: OpenSession, ledger: Ledger) -> Sections:
    """Return the sections that the features add."""
    found = reader.manager.each_feature(lambda feature: feature.sections(source, reader, ledger).items())
    return {heading: lines for heading, lines in found if lines}


def from_outside(reader: OpenSession, path: Path | None = None) -> Note | None:
    """Return the note of a file from elsewhere, or without a `path`, of a handoff that came with the project."""
    return next(filter(None, (feature.outside_note(reader, path) for feature in reader.manager.features)), None)


def of_file(reader: OpenSession, path: Path) -> Note:
    if not (found := from_outside(reader, path)):
        raise UserError(f"{path} is not the checkpoint of a session in the store. `phoenix list` shows those.")
    return found


def drift_since(source: OpenSession, reader: OpenSession) -> Drift | None:
    """Return what changed between the source's last look at the repository and the reader's."""
    then, now = source.session.repo, reader.session.repo
    return repo.drift(reader.project, reader.env, then, now) if then and now else None
