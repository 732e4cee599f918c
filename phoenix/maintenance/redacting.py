"""Redacts again what an earlier release stored, since today's rules find more."""

import json
import re
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from phoenix import yamlio
from phoenix.errors import Busy, UserError
from phoenix.maintenance import erasing
from phoenix.model import Checkpoint, Curation, Session
from phoenix.model.reading import Reading
from phoenix.model.rules import ProjectRule
from phoenix.redact import redact
from phoenix.session import SessionManager, refreshing
from phoenix.store import checkpoints, purge, readings
from phoenix.store.accents import unaccented
from phoenix.store.cleaning import redacted_again
from phoenix.store.files import locked, write_atomically

RULES = "2"  # raise it when `redact` learns to find more
_QUICK = 20_000_000  # bytes of a store that a start can wait for
_AT_ONCE = 2000  # memories in one transaction
_INDEXED = "text, about, why, extra, tags"


def _is_done(home: Path) -> bool:
    with suppress(OSError):
        return (home / "redaction").read_text() == RULES
    return False


def redact_soon(manager: SessionManager) -> None:
    """Redact a small store now, and a large one in the background or at the next command."""
    if _is_done(manager.home):
        return
    if not manager.database.path.exists() or manager.database.path.stat().st_size < _QUICK:
        redact_again(manager)
    else:
        manager.in_background("redact", partial(redact_again, manager), 1)


def redact_again(manager: SessionManager) -> None:
    if _is_done(manager.home) or manager.is_stand_in or not manager.home.is_dir():
        return
    with suppress(OSError, Busy), locked(manager.home / "run" / "redaction.lock", 0):
        changed = [_curation(manager), _files(manager.home), _sessions(manager), _bodies(manager), _memories(manager)]
        if any([*changed, _rules(manager), _readings(manager)]):
            manager.runtime.finish()
            for report in manager.home.glob("projects/*/report.html"):
                report.unlink()
            with manager.database.write(30) as db:
                purge.merge_keywords(db)
            erasing.wipe(manager, [])
        write_atomically(manager.home / "redaction", RULES)


def _curation(manager: SessionManager) -> bool:
    def redacted(entry: Curation) -> Curation:
        return entry.model_copy(update={name: redact(getattr(entry, name)) for name in ("text", "about", "why")})

    if changed := any(redacted(entry) != entry for entry in manager.curations.read()):
        manager.curations.rewrite(redacted)
    return changed


def _rules(manager: SessionManager) -> bool:
    def redacted(rules: list[ProjectRule]) -> list[ProjectRule]:
        return [ProjectRule.model_validate(redacted_again(rule.model_dump(mode="json"))) for rule in rules]

    stale = [key for key in manager.rules.projects() if redacted(rules := manager.rules.read(key)) != rules]
    for key in stale:
        manager.rules.change(key, redacted)
    return bool(stale)


def _readings(manager: SessionManager) -> bool:
    changed = False
    for path in manager.readings.paths():
        stored = readings.load(path)
        if (cleaned := [Reading.model_validate(redacted_again(each.model_dump())) for each in stored]) != stored:
            readings.save(path, cleaned)
            changed = True
    return changed


def _checkpoint(text: str) -> str:
    """Return a checkpoint's text, written anew if it holds a secret."""
    with suppress(UserError, ValueError):
        data = yamlio.parse(text, "")
        if (cleaned := redacted_again(data)) != data:
            return checkpoints.text_of(Checkpoint.model_validate(cleaned))
    return text


def _files(home: Path) -> bool:
    """Redact the checkpoints in the data folder. One that was edited by hand is rewritten with its session."""
    changed = False
    for path in home.glob(f"projects/*/sessions/*{checkpoints.SUFFIX}"):
        if (
            checkpoints.is_untouched(data := path.read_bytes())
            and (text := _checkpoint(data.decode())).encode() != data
        ):
            write_atomically(path, text)
            changed = True
    return changed


def _sessions(manager: SessionManager) -> bool:
    changed = [listing.id for listing in manager.sessions.find() if _holds_a_secret(manager, listing.id)]
    for session_id in changed:
        with manager.open(session_id) as opened:
            cleaned = Session.model_validate(redacted_again(opened.session.model_dump(mode="json")))
            vars(opened.session).update(vars(cleaned))
            with manager.errors.catch("checkpoint"):
                refreshing.refresh(opened)
    return bool(changed)


def _holds_a_secret(manager: SessionManager, session_id: str) -> bool:
    with suppress(ValueError):
        data = json.loads(stored.body) if (stored := manager.sessions.stored(session_id)) else None
        return bool(redacted_again(data) != data)
    return False


def _json(text: str) -> str:
    with suppress(ValueError):
        if (cleaned := redacted_again(data := json.loads(text))) != data:
            return json.dumps(cleaned, ensure_ascii=False)
    return text


def _bodies(manager: SessionManager) -> bool:
    """Redact the kept checkpoints, and the state of memory's reading."""
    changed = False
    for name, cleaned in (("checkpoints", _checkpoint), ("progress", _json)):
        with manager.database.read() as db:
            rows = db.execute(f"SELECT rowid, body FROM {name}")
            updates = [(text, number, body) for number, body in rows if (text := cleaned(body)) != body]
        if updates:
            with manager.database.write(30) as db:
                db.executemany(f"UPDATE {name} SET body = ? WHERE rowid = ? AND body = ?", updates)
            changed = True
    return changed


def _memories(manager: SessionManager) -> bool:
    with manager.database.read() as db:
        rows = db.execute("SELECT id, text, about, why, story, extra FROM memories")
        updates = list(filter(None, map(_memory, rows)))
    for start in range(0, len(updates), _AT_ONCE):
        with manager.database.write(30) as db:
            for update in updates[start : start + _AT_ONCE]:
                _update_memory(db, update)
    return bool(updates)


def _memory(row: sqlite3.Row) -> dict[str, Any] | None:
    """Return a memory's columns without their secrets, or None if they have none."""
    cleaned: dict[str, Any] = {name: redact(row[name]) for name in ("text", "about", "why")}
    cleaned["story"] = row["story"] and _json(row["story"])
    if all(value == row[name] for name, value in cleaned.items()):
        return None
    left = f"{cleaned['about']} {cleaned['text']} {cleaned['why']}".lower()
    plain = unaccented(left)
    extra = [
        term for term in row["extra"].split() if term in left or term in plain or re.fullmatch("0e[0-9a-f]{12}", term)
    ]
    return cleaned | {"id": row["id"], "extra": " ".join(extra)}


def _update_memory(db: Connection, update: dict[str, Any]) -> None:
    indexed = f"id, {_INDEXED} FROM memories WHERE id = :id"
    db.execute(f"INSERT INTO keywords (keywords, rowid, {_INDEXED}) SELECT 'delete', {indexed}", update)
    had_vector = db.execute("DELETE FROM vectors WHERE memory = :id", update).rowcount
    columns = "text = :text, about = :about, why = :why, story = :story, extra = :extra"
    db.execute(f"UPDATE memories SET {columns}, unembedded = max(unembedded, {had_vector:d}) WHERE id = :id", update)
    db.execute(f"INSERT INTO keywords (rowid, {_INDEXED}) SELECT {indexed}", update)
