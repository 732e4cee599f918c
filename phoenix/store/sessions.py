"""Sessions and their checkpoints in the store."""

import json
import os

from phoenix.extract.upgrade import upgraded
from phoenix.model import Listing, Session
from phoenix.store.database import Database
from phoenix.text import one_line

FORMAT = 2

_LISTED = ", ".join(Listing.model_fields)
_LATEST_KEPT = 6  # an editor may hold one of these while Phoenix writes the next


class Sessions:
    def __init__(self, database: Database) -> None:
        self.database = database

    def revision(self, session_id: str) -> str:
        """Changes with every save. Empty for an unknown session."""
        with self.database.read() as db:
            row = db.execute("SELECT revision FROM sessions WHERE id = ?", (session_id,)).fetchone()
        return row[0] if row else ""

    def load(self, session_id: str) -> Session | None:
        """None for an unknown session, or one whose row is past reading: its transcript then rebuilds it."""
        with self.database.read() as db:
            row = db.execute("SELECT CAST(body AS BLOB), format FROM sessions WHERE id = ?", (session_id,)).fetchone()
        if not row:
            return None
        try:
            if row["format"] == FORMAT:
                return Session.model_validate_json(row[0])
            stored = json.loads(row[0])
            return Session.model_validate(stored | {"ledger": upgraded(stored["ledger"])})
        except (ValueError, KeyError, TypeError):
            return None

    def save(self, session: Session, timeout: float = 5) -> str:
        """Store the session whole, in one transaction, and return its revision."""
        revision = os.urandom(6).hex()
        branch = (session.repo and session.repo.branch) or session.ledger.branch
        row = (
            *(session.id, session.project, session.folder, branch, session.state, session.attended),
            *(session.worked and not session.off, session.active, session.client, session.client_born),
            *(one_line(session.title, 100), session.file, session.start, revision, FORMAT, session.model_dump_json()),
        )
        with self.database.write(timeout) as db:
            places = ", ".join("?" * len(row))
            db.execute(f"REPLACE INTO sessions ({_LISTED}, revision, format, body) VALUES ({places})", row)
        return revision

    def find(self, limit: int = -1, over: bool = False, **equal: object) -> list[Listing]:
        """The sessions whose columns have these values, latest first. `over`: only those that ended or crashed."""
        where = " AND ".join(f"{column} = :{column}" for column in equal) or "1"
        where += " AND +state IN ('ended', 'crashed')" if over else ""
        return self._listed(f"{where} ORDER BY active DESC LIMIT {limit:d}", equal)

    def starting_with(self, prefix: str) -> list[Listing]:
        return self._listed("id >= :low AND id < :high LIMIT 10", {"low": prefix, "high": f"{prefix}\U0010ffff"})

    def _listed(self, condition: str, values: dict[str, object]) -> list[Listing]:
        with self.database.read() as db:
            return [Listing(**row) for row in db.execute(f"SELECT {_LISTED} FROM sessions WHERE {condition}", values)]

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

    def learn(self, project: str) -> None:
        with self.database.write(0.3) as db:
            db.execute("INSERT OR IGNORE INTO projects VALUES (?)", (project,))
