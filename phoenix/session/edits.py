"""Takes in what somebody changed in a checkpoint file."""

from collections.abc import Iterator
from datetime import datetime
from math import inf
from pathlib import Path
from typing import Any

from phoenix.errors import NewerData, UserError
from phoenix.model import Checkpoint, Curation, Part, Speaker
from phoenix.paths import signature
from phoenix.render.checkpoint import checkpoint
from phoenix.session import authorship
from phoenix.session.differences import Comparison, entries_of, hand_edits
from phoenix.session.opened import OpenSession
from phoenix.store import checkpoints
from phoenix.store.files import set_aside
from phoenix.text import FILE_LIMIT, count, read_text

_AUTHORS = 10  # a start is waiting
_CLOCK_STEP = 0.02  # seconds by which a file's time may lag the clock


def stamp(document: Checkpoint) -> str:
    return document.updated.isoformat() if document.updated else ""


def absorb(opened: OpenSession, *, before_writing: bool = False) -> None:
    """Take in a hand edit of the session's checkpoint, or an old version that was put back.

    A file that cannot be read is reported, and moved out of the way of a write. A newer one stops the write.
    """
    session = opened.session
    path = Path(session.file)
    if not path.is_file():
        return
    seen, writes = signature(path), {}
    try:
        if not is_sound(opened):
            writes = authorship.writes_by_models(opened)
            take_in(opened, path, "assistant" if writes else "user")
        authorship.settle(opened, writes)
        session.absorbed = seen
    except NewerData:
        if before_writing:
            raise
    except UserError as error:
        kept = "Mend it with `phoenix edit`"
        if before_writing:
            kept = f"It is kept as {set_aside(path).name}"
            authorship.settle(opened, writes)
        opened.manager.errors.warn(f"{error} {kept}; the last good state is used.")


def absorb_rule_edits(opened: OpenSession) -> None:
    """Take in hand edits to the checkpoints of the latest sessions that laid down a project rule."""
    manager = opened.manager
    authors = dict.fromkeys(rule.item.source.session for rule in opened.project_rules if not rule.lifted)
    for name in list(authors)[-_AUTHORS:]:
        for listing in manager.sessions.find(1, id=name):
            path = Path(listing.file)
            if name != opened.session.id and path.is_file() and not _is_untouched(path):
                absorb(manager.peek(name))


def _is_untouched(path: Path) -> bool:
    with path.open("rb") as file:
        return checkpoints.is_untouched(file.read(FILE_LIMIT))


def is_sound(opened: OpenSession) -> bool:
    """Whether the file holds nothing to take in: it has been taken in, or Phoenix wrote it since the last edit."""
    path = Path(opened.session.file)
    if signature(path) == opened.session.absorbed:
        return True
    with path.open("rb") as file:
        data = file.read(FILE_LIMIT)
    return checkpoints.is_untouched(data) and not hand_edits(opened, checkpoints.written_at(data), _saved_at(path))


def _saved_at(path: Path) -> float:
    facts = path.stat()
    return max(facts.st_mtime, facts.st_ctime) + _CLOCK_STEP


def take_in(opened: OpenSession, path: Path, speaker: Speaker) -> list[Curation]:
    """Record how a file differs from the checkpoint that it started as. Raises `UserError` if it is invalid."""
    text = read_text(path)
    edited = checkpoints.parse(text, path)
    if not edited.model_fields_set & {"work", "resurrection_notes"}:  # or all that is missing would count as deleted
        raise UserError(f"{path}, line {text.count(chr(10)) + 1}: the file ends before `work`, as if it were cut off.")
    kept = {updated: body for updated, _, body in opened.manager.sessions.checkpoints(opened.session.id)}
    start = text if checkpoints.is_untouched(text.encode()) else kept.get(stamp(edited))
    original = checkpoints.parse(start, path) if start else checkpoint(opened.view(), "")
    checkpoints.require_sections(text, path, original)
    before, after = entries_of(original), entries_of(edited)
    if not start and before.keys() - after.keys():  # a missing entry may just be newer than the file
        opened.manager.errors.warn(f"{path} was edited from an older copy, so its deletions were not applied.")
        before = {item_id: entry for item_id, entry in before.items() if item_id in after}
    comparison = Comparison(opened, before, after, speaker)
    written = edited.updated.timestamp() if edited.updated else inf
    changes = comparison.changes(written, _next_write(kept, stamp(edited)), _saved_at(path))
    if speaker == "assistant":
        changes = _allowed_to_model(comparison, changes, stamp(edited))
    if changes:
        opened.manager.curations.record(*changes)
    opened.session.unknown = _unknown_keys(edited)
    return changes


def _next_write(kept: dict[str, str], version: str) -> float:
    """Return when Phoenix replaced that version: never if it is the latest, long ago if it is no longer kept."""
    if version not in kept:
        return 0
    return min((datetime.fromisoformat(each).timestamp() for each in kept if each > version), default=inf)


def _allowed_to_model(comparison: Comparison, changes: list[Curation], version: str) -> list[Curation]:
    opened = comparison.opened
    allowed = [change for change in changes if not comparison.touches_the_user(change)]
    if refused := len(changes) - len(allowed):
        authorship.distrust(opened, version)
        opened.manager.errors.warn(
            f"The model edited the checkpoint. {count(refused, 'change')} to your words or pins did not apply:"
            " only you can make those, with `phoenix edit` in your own terminal."
        )
    return allowed


def _unknown_keys(document: Checkpoint) -> dict[str, dict[str, Any]]:
    return {
        place: part.model_dump(mode="json", include=set(part.model_extra))
        for place, part in _parts(document)
        if part.model_extra
    }


def _parts(document: Checkpoint) -> Iterator[tuple[str, Part]]:
    yield from {"": document, "work": document.work, "context": document.context, "momentum": document.momentum}.items()
    yield from ((f"well {well.name}", well) for well in document.gravity_wells)
    yield from ((f"file {file.path}", file) for file in document.key_files)
    yield from ((f"item {entry.id}", entry) for entries in document.sections().values() for entry in entries)


def restore_unknown(document: Checkpoint, unknown: dict[str, dict[str, Any]]) -> None:
    for place, part in _parts(document) if unknown else ():
        if place in unknown and part.model_extra is not None:
            part.model_extra.update(unknown[place])
