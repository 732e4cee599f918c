"""Takes in what somebody changed in a checkpoint file."""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from phoenix.errors import NewerData, UserError
from phoenix.ledger.curation import new_id
from phoenix.ledger.forgetting import marks
from phoenix.model import Checkpoint, Curation, Entry, Kind, Part
from phoenix.paths import signature
from phoenix.render.checkpoint import checkpoint
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.store import checkpoints
from phoenix.store.files import set_aside
from phoenix.text import FILE_LIMIT, one_line, read_text

Entries = dict[str, tuple[Kind, Entry]]


def stamp(document: Checkpoint) -> str:
    return document.updated.isoformat() if document.updated else ""


def absorb(opened: OpenSession, *, before_writing: bool = False) -> None:
    """Take in a hand edit of the session's checkpoint.

    A file that cannot be read is reported, and moved out of the way of a write. A newer one stops the write.
    """
    session = opened.session
    path = Path(session.file)
    if not path.is_file() or is_sound(opened):
        return
    try:
        seen = signature(path)
        take_in(opened, read_text(path), path)
        session.absorbed = seen
    except NewerData:
        if before_writing:
            raise
    except UserError as error:
        kept = f"It is kept as {set_aside(path).name}" if before_writing else "Mend it with `phoenix edit`"
        opened.manager.errors.warn(f"{error} {kept}; the last good state is used.")


def is_sound(opened: OpenSession) -> bool:
    """Whether the file is as Phoenix wrote it, or holds an edit that has been taken in."""
    path = Path(opened.session.file)
    return signature(path) == opened.session.absorbed or _is_untouched(path)


def _is_untouched(path: Path) -> bool:
    with path.open("rb") as file:
        return checkpoints.is_untouched(file.read(FILE_LIMIT))


def take_in(opened: OpenSession, text: str, where: object) -> list[Curation]:
    """Record how the text differs from the checkpoint that it started as. Raises `UserError` if it is invalid."""
    manager, edited = opened.manager, checkpoints.parse(text, where)
    if not edited.model_fields_set & {"work", "resurrection_notes"}:  # or all that is missing would count as deleted
        raise UserError(f"{where}, line {text.count(chr(10)) + 1}: the file ends before `work`, as if it were cut off.")
    start = {updated: body for updated, _, body in manager.sessions.checkpoints(opened.session.id)}.get(stamp(edited))
    before = _entries(checkpoints.parse(start, where) if start else checkpoint(opened.view(), ""))
    after = _entries(edited)
    deleted = before.keys() - after.keys()
    if deleted and not start:  # without the version that it started as, a missing entry may just be newer than the file
        manager.errors.warn(f"{where} was edited from an older copy, so its deletions were not applied.")
        deleted = set()
    changes = [_change(opened, "forget", *before[item_id], gone=before[item_id][1].text) for item_id in deleted]
    changes = _unrecorded(manager, [*changes, *_additions_and_edits(opened, before, after)])
    if changes:
        manager.curations.append(*changes)
    opened.session.unknown = _unknown_keys(edited)
    return changes


def _additions_and_edits(opened: OpenSession, before: Entries, after: Entries) -> Iterator[Curation]:
    known = {item.id for item in opened.session.ledger.items} | before.keys() | opened.curated.added.keys()
    for item_id, (kind, entry) in after.items():
        if item_id not in known:
            yield _change(opened, "add", kind, entry)
        elif item_id in before and _content(*before[item_id]) != _content(kind, entry):
            old = before[item_id][1].text
            yield _change(opened, "edit", kind, entry, gone="" if old == entry.text else old)


def _change(opened: OpenSession, action: str, kind: Kind, entry: Entry, gone: str = "") -> Curation:
    """Return the entry for the curation file. `gone` is the text that the change takes away."""
    pin = opened.curated.added.get(entry.id or "")
    scope = pin.scope if pin else "session" if action == "add" else "project"
    where = {"scope": scope, "project": opened.session.project, "session": opened.session.id, "at": time.time()}
    words = {name: one_line(getattr(entry, name) or "") for name in ("text", "about", "why") if action != "forget"}
    what = {"action": action, "id": entry.id, "kind": kind, "status": entry.status, "marks": marks(gone)}
    return Curation.model_validate(what | where | words)


def _unrecorded(manager: SessionManager, changes: list[Curation]) -> list[Curation]:
    recorded = {entry.id: entry.model_copy(update={"at": 0}) for entry in manager.curations.read()}
    return [each for each in changes if each.model_copy(update={"at": 0}) != recorded.get(each.id)]


def _unknown_keys(document: Checkpoint) -> dict[str, dict[str, Any]]:
    return {
        place: part.model_dump(mode="json", include=set(part.model_extra))
        for place, part in _parts(document)
        if part.model_extra
    }


def _entries(document: Checkpoint) -> Entries:
    found: Entries = {}
    for kind, entries in document.sections().items():
        for entry in entries:
            copied = entry.id in found and found[entry.id][1].text != entry.text  # a new entry, made from a copy
            if copied or not re.fullmatch(r"[\w-]{1,40}", entry.id or ""):
                entry.id = new_id(kind, entry.text, document.session_id)
            if entry.id and entry.text.strip():
                found[entry.id] = (cast(Kind, kind), entry)
    return found


def _content(kind: str, entry: Entry) -> tuple[object, ...]:
    return kind, entry.text, entry.about or "", entry.why or "", entry.status


def _parts(document: Checkpoint) -> Iterator[tuple[str, Part]]:
    yield from {"": document, "work": document.work, "context": document.context, "momentum": document.momentum}.items()
    yield from ((f"well {well.name}", well) for well in document.gravity_wells)
    yield from ((f"file {file.path}", file) for file in document.key_files)
    yield from ((f"item {entry.id}", entry) for entries in document.sections().values() for entry in entries)


def restore_unknown(document: Checkpoint, unknown: dict[str, dict[str, Any]]) -> None:
    for place, part in _parts(document) if unknown else ():
        if place in unknown and part.model_extra is not None:
            part.model_extra.update(unknown[place])
