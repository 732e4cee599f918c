"""Sessions and their checkpoints in the store."""

import json
import os
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from phoenix.errors import Busy
from phoenix.model import Listing, Session, are_sealed_off
from phoenix.store.database import Database
from phoenix.text import one_line

FORMAT = 2

_LISTED = ", ".join(Listing.model_fields)
_LATEST_KEPT = 6  # an editor may hold one of these while Phoenix writes the next


class Conflict(Busy):
    """Somebody else has saved the session since it was loaded."""


class Stored(NamedTuple):
    body: bytes  # the session as JSON
    format: int
    revision: str


class Sessions:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.asker = ""  # the project of an agent that runs a command. It finds none that is sealed off from it.

    def revision(self, session_id: str) -> str:
        """Changes with every save. Empty for an unknown session."""
        with self.database.read() as db:
            return _revision(db, session_id)

    def stored(self, session_id: str) -> Stored | None:
        if self.asker and not self.find(1, id=session_id):
            return None
        query = "SELECT CAST(body AS BLOB), format, revision FROM sessions WHERE id = ?"
        with self.database.read() as db:
            row = db.execute(query, (session_id,)).fetchone()
        return Stored(*row) if row else None

    def save(self, session: Session, loaded: str = "", timeout: float = 5) -> str:
        """Store the session whole and return its revision. Raises `Conflict` unless `loaded` is the stored one."""
        revision = os.urandom(6).hex()
        branch = (session.repo and session.repo.branch) or session.ledger.branch
        row = (
            *(session.id, session.project, session.folder, branch, session.state, session.attended),
            *(session.worked and not session.off, session.active, session.client, session.client_born),
            *(one_line(session.title, 100), session.file, session.start, revision, FORMAT, session.model_dump_json()),
        )
        with self.database.write(timeout) as db:
            if _revision(db, session.id) != loaded:
                raise Conflict(f"Session {session.short} is being changed by another process. Try again.")
            places = ", ".join("?" * len(row))
            db.execute(f"REPLACE INTO sessions ({_LISTED}, revision, format, body) VALUES ({places})", row)
        return revision

    def find(self, limit: int = -1, over: bool = False, **equal: object) -> list[Listing]:
        """The sessions whose columns have these values, latest first. `over`: only those that ended or crashed."""
        where = " AND ".join(f"{column} = :{column}" for column in equal) or "1"
        where += " AND +state IN ('ended', 'crashed')" if over else ""
        return self._listed(f"{where} ORDER BY active DESC LIMIT {limit:d}", equal)

    def starting_with(self, prefix: str) -> list[Listing]:
        """Return the sessions whose id starts so, or else whose `short_id` does."""
        bounds: dict[str, object] = {"low": prefix, "high": f"{prefix}\U0010ffff"}
        by_end = (
            "id IN (SELECT id FROM sessions WHERE id GLOB '????????-????-7*' AND substr(id, 29) BETWEEN :low AND :high)"
        )
        return self._listed("id >= :low AND id < :high LIMIT 10", bounds) or self._listed(f"{by_end} LIMIT 10", bounds)

    def folders(self) -> list[str]:
        """Return each folder in which a session has worked or was started."""
        with self.database.read() as db:
            query = "SELECT folder FROM sessions UNION SELECT start FROM sessions WHERE start != ''"
            return [row[0] for row in db.execute(query)]

    def ids_in(self, folders: list[str]) -> set[str]:
        query = "SELECT sessions.id FROM sessions, json_each(?) WHERE value IN (folder, start)"
        with self.database.read() as db:
            return {row[0] for row in db.execute(query, (json.dumps(folders),))}

    def move(self, project: str, old: str, new: str) -> None:
        """Have a project's sessions name its new root in place of the old."""
        paths = ("folder", "start", "file")
        columns = ", ".join(f"{name} = moved({name})" for name in paths)
        fields = ", ".join(f"'$.{name}', moved({name})" for name in paths)
        query = f"""UPDATE sessions SET {columns}, revision = hex(randomblob(6)), body = json_set(body, {fields},
            '$.ledger.folder', moved(json_extract(body, '$.ledger.folder')),
            '$.ledger.files', json(replace(json_extract(body, '$.ledger.files'), ?, ?)))
            WHERE project = ? AND json_valid(body)"""
        starts = [json.dumps(f"{root}{os.sep}", ensure_ascii=False)[:-1] for root in (old, new)]
        with self.database.write() as db:
            db.create_function(
                "moved", 1, lambda path: new + path[len(old) :] if Path(path).is_relative_to(old) else path
            )
            db.execute(query, (*starts, project))

    def _listed(self, condition: str, values: dict[str, object]) -> list[Listing]:
        with self.database.read() as db:
            found = [Listing(**row) for row in db.execute(f"SELECT {_LISTED} FROM sessions WHERE {condition}", values)]
        return [each for each in found if not are_sealed_off(self.asker, each.project)] if self.asker else found

    def keep_checkpoint(self, session: Session, updated: str, text: str, timeout: float) -> None:
        with self.database.write(timeout) as db:
            db.execute(
                "REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", (session.id, updated, session.ledger.cycle, text)
            )
            db.execute(
                """DELETE FROM checkpoints WHERE session = :id
                AND rowid NOT IN (SELECT max(rowid) FROM checkpoints WHERE session = :id GROUP BY cycle)
                AND rowid NOT IN (SELECT rowid FROM checkpoints WHERE session = :id ORDER BY rowid DESC LIMIT :kept)""",
                {"id": session.id, "kept": _LATEST_KEPT},
            )

    def checkpoints(self, session_id: str) -> list[tuple[str, int, str]]:
        """The time, cycle and text of each checkpoint kept, latest first."""
        query = "SELECT updated, cycle, body FROM checkpoints WHERE session = ? ORDER BY rowid DESC"
        with self.database.read() as db:
            return [tuple(row) for row in db.execute(query, (session_id,))]

    def knows(self, project: str) -> bool:
        with self.database.read() as db:
            return db.execute("SELECT 1 FROM projects WHERE key = ?", (project,)).fetchone() is not None

    def probe(self, project: str) -> None:
        """Make a write that changes nothing. Raises `UserError` if the store does not take it."""
        with self.database.write(0.5) as db:
            db.execute("REPLACE INTO projects SELECT key FROM projects WHERE key = ?", (project,))

    def learn(self, project: str) -> None:
        with self.database.write(0.3) as db:
            db.execute("INSERT OR IGNORE INTO projects VALUES (?)", (project,))


def _revision(db: Connection, session_id: str) -> str:
    row = db.execute("SELECT revision FROM sessions WHERE id = ?", (session_id,)).fetchone()
    return row[0] if row else ""
