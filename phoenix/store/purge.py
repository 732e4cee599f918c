"""Takes whole sessions out of the store, and then their bytes out of its files."""

import json
from collections.abc import Collection
from sqlite3 import Connection

from phoenix.errors import UserError
from phoenix.store.database import Database

_NAMED = "IN (SELECT value FROM json_each(?))"


def delete_sessions(db: Connection, names: Collection[str], *, spare_wisdom: bool = False) -> None:
    """Their rows, checkpoints and memories."""
    delete_memories(db, names, spare_wisdom=spare_wisdom)
    for table, column in (("sessions", "id"), ("checkpoints", "session")):
        db.execute(f"DELETE FROM {table} WHERE {column} {_NAMED}", (json.dumps(list(names)),))


def delete_memories(db: Connection, names: Collection[str], *, spare_wisdom: bool = False) -> None:
    """Memory then takes those sessions for unread. Pins follow the curation file, and are left alone."""
    given = (json.dumps(list(names)),)
    spared = "AND standing = ''" if spare_wisdom else ""
    db.execute(f"DELETE FROM memories WHERE session {_NAMED} AND pinned = '' {spared}", given)
    db.execute(f"DELETE FROM progress WHERE session {_NAMED}", given)


def delete_traces(db: Connection, names: Collection[str], project: str | None) -> None:
    """What those sessions, or a whole project, lent to other memories. What stood on that alone is no wisdom now."""
    db.execute(f"DELETE FROM echoes WHERE session {_NAMED} OR project = ?", (json.dumps(list(names)), project))
    db.execute("DELETE FROM memories WHERE project = ?", (project,))
    db.execute("DELETE FROM projects WHERE key = ?", (project,))
    db.execute(
        """UPDATE memories SET standing = '' WHERE standing != '' AND standing IN ('new', 'proposed')
        AND NOT EXISTS (SELECT 1 FROM echoes WHERE memory = id AND echoes.project != memories.project)"""
    )


def delete_checkpoints(db: Connection, session: str) -> None:
    db.execute("DELETE FROM checkpoints WHERE session = ?", (session,))


def sessions_of(db: Connection, project: str) -> set[str]:
    query = "SELECT id FROM sessions WHERE project = ?1 UNION SELECT session FROM progress WHERE project = ?1"
    return {row[0] for row in db.execute(query, (project,))}


def mentioning(db: Connection, name: str) -> list[str]:
    """The other sessions that know of this one: its heirs and forks, and those that were reminded of it."""
    return [row[0] for row in db.execute("SELECT id FROM sessions WHERE id != ?1 AND instr(body, ?1)", (name,))]


def starting_at(db: Connection, rows: Collection[str]) -> set[str]:
    """The sessions whose transcript starts with one of these rows."""
    query = f"SELECT id FROM sessions WHERE iif(json_valid(body), json_extract(body, '$.cursor.first'), '') {_NAMED}"
    return {row[0] for row in db.execute(query, (json.dumps(list(rows)),))}


def oldest(db: Connection, before: float, limit: int = -1) -> list[tuple[str, str]]:
    """The id and file of the sessions that are over and were last worked in, or imported, before that time."""
    query = """SELECT id, file FROM sessions LEFT JOIN progress ON session = id
        WHERE state != 'live' AND max(active, iif(state = 'imported', coalesce(touched, 0), 0)) < ?
        ORDER BY active LIMIT ?"""
    return [(row[0], row[1]) for row in db.execute(query, (before, limit))]


def used_bytes(db: Connection) -> int:
    query = """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return int(db.execute(query).fetchone()[0])


def merge_keywords(db: Connection) -> None:
    """FTS5 keeps the words of a deleted row until its segments are merged."""
    db.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")


def compact(database: Database) -> None:
    """Rewrite the file, and empty its journal: free pages and old frames hold deleted bytes."""
    with database.read() as db:
        db.execute("PRAGMA busy_timeout = 30000")
        db.execute("VACUUM")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise UserError(f"Another program is reading {database.path}, so its journal still holds deleted text.")
