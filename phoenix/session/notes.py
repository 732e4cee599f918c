"""The note of a stored session, for each kind of reader."""

from dataclasses import replace
from pathlib import Path

from phoenix import repo
from phoenix.errors import UserError
from phoenix.hosts import pause_of
from phoenix.ledger.inheritance import without_permissions
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Drift, Ledger, Note, Occasion, Reader, Sections
from phoenix.render.note import note
from phoenix.render.quoting import quoted
from phoenix.session import standing
from phoenix.session.opened import OpenSession
from phoenix.text import ago, digest, one_line

_OUTLINED = 120  # characters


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
    extras = sections(opened, opened, ledger := opened.view())
    ledger = standing.without_loaded(opened, ledger)
    occasion = _occasion(opened, f"this session, after compaction {number}")
    return note(ledger, replace(occasion, reader="same", summary=summary, extras=extras))


def handed_on(
    source: OpenSession,
    reader: OpenSession,
    ledger: Ledger,
    drift: Drift | None,
    budget: int = FULL_NOTE,
    more: Sections | None = None,
) -> Note:
    """Return the note of the `source` session for another one. `ledger` is the source's, as that reader may see it."""
    occasion = _occasion(source, f"earlier {_named(source, reader)}")
    extras = sections(source, reader, ledger) | (more or {})
    known = reader.session.gate.shown
    extras = {heading: [line for line in lines if line_key(line) not in known] for heading, lines in extras.items()}
    ledger = standing.without_loaded(reader, standing.without_told(reader.session, ledger))
    asides = dict(reader.manager.each_feature(lambda feature: feature.asides(source, reader).items()))
    measure = reader.host.measure
    return note(ledger, replace(occasion, budget=budget, drift=drift, extras=extras, asides=asides, measure=measure))


def line_key(line: str) -> str:
    """Return what stands for a feature's line among the ids of what the model has been shown."""
    return digest(one_line(line).removeprefix("- "))


def _named(source: OpenSession, reader: OpenSession) -> str:
    session = source.session
    host = "" if source.host is reader.host else f" in {source.host.title}"
    endings = {"live": "was last active", "crashed": "crashed"}
    ending = "was cleared" if session.cleared else endings.get(session.state, "ended")
    ending = "stopped on a usage limit" if pause_of(source.transcript) == "limit" else ending
    return f"session {session.short}{host}, which {ending} {ago(session.active)}"


def standing_only(opened: OpenSession, budget: int, more: Sections | None = None) -> Note:
    """Return the note of what every session of the project gets: its pins and rules."""
    extras = sections(opened, opened, ledger := standing.in_force(opened)) | (more or {})
    ledger = standing.without_loaded(opened, ledger)
    return note(ledger, _of_standing(opened, "what is kept for this project", budget, extras))


def for_subagent(opened: OpenSession) -> Note:
    """Return the pins and all the user's rules. Some kinds of subagent load no instructions, so none is left out."""
    items = [item for item in opened.view().live() if item.pinned or (item.kind == "rule" and item.is_typed)]
    return note(Ledger(items=items), _of_standing(opened, "the user's rules for this work", STARTUP_NOTE, {}))


def _of_standing(opened: OpenSession, origin: str, budget: int, extras: Sections) -> Occasion:
    return Occasion(origin, "next", budget, pointer="phoenix rules", extras=extras, measure=opened.host.measure)


def outline(source: OpenSession, reader: OpenSession, ledger: Ledger) -> list[str]:
    """Return a few lines on where a session's work stood, for a reader who may have come for something else."""
    ledger = without_permissions(ledger)
    request = next((item for item in ledger.latest_request if item.kind in ("words", "goal")), None)
    subject = request or ledger.goal
    about = f" It was last asked: {quoted(one_line(subject.text, _OUTLINED))}" if subject and subject.is_typed else ""
    return [
        f"In {_named(source, reader)}.{about}",
        f"Its note follows if this session continues that work. `phoenix resume {source.session.short}` prints it.",
    ]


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
