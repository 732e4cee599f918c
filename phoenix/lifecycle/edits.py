"""Takes in what somebody changed in a checkpoint file."""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from phoenix.errors import NewerData, UserError
from phoenix.ledger.curation import new_id
from phoenix.ledger.forgetting import marks
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Checkpoint, Curation, Entry, Kind, Part
from phoenix.paths import signature
from phoenix.render.checkpoint import checkpoint
from phoenix.store import checkpoints
from phoenix.store.files import set_aside
from phoenix.text import FILE_LIMIT, one_line, read_text


def stamp(document: Checkpoint) -> str:
    return document.updated.isoformat() if document.updated else ""


def absorb(visit: OpenSession, *, before_writing: bool = False) -> None:
    """A file that cannot be read is reported, and moved out of the way of a write. A newer one stops the write."""
    session = visit.session
    path = Path(session.file)
    if not path.is_file() or is_sound(visit):
        return
    try:
        seen = signature(path)
        take_in(visit, read_text(path), path)
        session.absorbed = seen
    except NewerData:
        if before_writing:
            raise
    except UserError as error:
        kept = f"It is kept as {set_aside(path).name}" if before_writing else "Mend it with `phoenix edit`"
        visit.keeper.errors.warn(f"{error} {kept}; the last good state is used.")


def is_sound(visit: OpenSession) -> bool:
    """Whether the file is as Phoenix wrote it, or holds an edit that has been taken in."""
    path = Path(visit.session.file)
    return signature(path) == visit.session.absorbed or _is_untouched(path)


def _is_untouched(path: Path) -> bool:
    with path.open("rb") as file:
        return checkpoints.is_untouched(file.read(FILE_LIMIT))


def take_in(visit: OpenSession, text: str, where: object) -> list[Curation]:
    """Record how the text differs from the checkpoint that it started as. Raises `UserError` if it is invalid."""
    keeper, session = visit.keeper, visit.session
    edited = checkpoints.parse(text, where)
    if not edited.model_fields_set & {"work", "resurrection_notes"}:  # or all that is missing would count as deleted
        raise UserError(f"{where}, line {text.count(chr(10)) + 1}: the file ends before `work`, as if it were cut off.")
    kept = keeper.sessions.checkpoints(session.id)
    start = next((body for updated, _, body in kept if updated == stamp(edited)), None)
    before = _entries(checkpoints.parse(start, where) if start else checkpoint(visit.view(), ""))
    after = _entries(edited)
    pinned = visit.curated.added
    known = {item.id for item in session.ledger.items} | before.keys() | pinned.keys()

    def change(action: Any, item_id: str, kind: Kind, entry: Entry, gone: str = "") -> Curation:
        scope = pinned[item_id].scope if item_id in pinned else "session" if action == "add" else "project"
        where = {"scope": scope, "project": session.project, "session": session.id, "at": time.time()}
        words = {name: one_line(getattr(entry, name) or "") for name in ("text", "about", "why") if action != "forget"}
        return Curation.model_validate(
            {"action": action, "id": item_id, "kind": kind, "status": entry.status, "marks": marks(gone)}
            | where
            | words
        )

    changes = []
    for item_id, (kind, entry) in after.items():
        if item_id not in known:
            changes.append(change("add", item_id, kind, entry))
        elif item_id in before and _content(*before[item_id]) != _content(kind, entry):
            old = before[item_id][1].text
            changes.append(change("edit", item_id, kind, entry, gone="" if old == entry.text else old))
    # Without the version that it started as, an entry that is missing may just be newer than the file.
    for item_id in before.keys() - after.keys() if start else ():
        kind, entry = before[item_id]
        changes.append(change("forget", item_id, kind, entry, gone=entry.text))
    if not start and before.keys() - after.keys():
        keeper.errors.warn(f"{where} was edited from an older copy, so its deletions were not applied.")
    recorded = {entry.id: entry.model_copy(update={"at": 0}) for entry in keeper.curations.read()}
    if changes := [each for each in changes if each.model_copy(update={"at": 0}) != recorded.get(each.id)]:
        keeper.curations.append(*sorted(changes, key=lambda each: each.action != "forget"))
    session.unknown = {
        place: part.model_dump(mode="json", include=set(part.model_extra))
        for place, part in _parts(edited)
        if part.model_extra
    }
    return changes


def _entries(document: Checkpoint) -> dict[str, tuple[Kind, Entry]]:
    found: dict[str, tuple[Kind, Entry]] = {}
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
