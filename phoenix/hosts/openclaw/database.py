"""An agent's SQLite database, in which OpenClaw keeps the rows of all its conversations. It is only ever read.

The file holds logins too. No query here names any table but those of sessions and their rows.
"""

import json
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from phoenix.errors import UserError
from phoenix.hosts.jsonl import MISSHAPEN, ROW_LIMIT

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Row = dict[str, Any]
NAME = "openclaw-agent.sqlite"
END = 1 << 48  # a number past any row's


def path_of(store: str) -> Path:
    """Return the database that stands for the session store which OpenClaw names."""
    path = Path(store)
    if path.name != "sessions.json":
        return path.with_suffix(".sqlite")
    is_usual = path.parent.name == "sessions" and path.parent.parent.parent.name == "agents"
    return path.parent.parent / "agent" / NAME if is_usual else path.with_name(NAME)


class Database:
    """A row's number is its place in its session. The header is row 0."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def rows(self, session: str, after: int, before: int, *, backwards: bool = False) -> Iterator[tuple[int, Row]]:
        """Yield the rows between two numbers, each with its own. One that is invalid is empty."""
        query = f"""SELECT seq, CAST(event_json AS BLOB), event_zstd FROM transcript_events
            WHERE session_id = ? AND seq > ? AND seq < ? ORDER BY seq {"DESC" if backwards else ""}"""
        for number, plain, packed in self._db.execute(query, (session, after, before)):
            yield number, _parsed(plain, packed)

    def last(self, session: str, before: int = END) -> int | None:
        query = "SELECT max(seq) FROM transcript_events WHERE session_id = ? AND seq < ?"
        number: int | None = self._one(query, session, before)
        return number

    def number_of(self, session: str, row: str) -> int | None:
        query = "SELECT seq FROM transcript_event_identities WHERE session_id = ? AND event_id = ?"
        number: int | None = self._one(query, session, row)
        return number

    def id_of(self, session: str, number: int) -> str:
        query = "SELECT event_id FROM transcript_event_identities WHERE session_id = ? AND seq = ?"
        return self._one(query, session, number) or ""

    def last_resets(self, session: str) -> list[str]:
        """Return the ids of the last two rows that /new or /reset has left, the latest first."""
        query = """SELECT event_id FROM transcript_event_identities
            WHERE session_id = ? AND event_type = 'reset' ORDER BY seq DESC LIMIT 2"""
        return [row[0] for row in self._db.execute(query, (session,))]

    def next_reset(self, session: str, after: int) -> int:
        query = """SELECT min(seq) FROM transcript_event_identities
            WHERE session_id = ? AND event_type = 'reset' AND seq > ?"""
        return self._one(query, session, after) or END

    def current(self, key: str) -> str:
        """Return the id that a conversation's session has now, or nothing."""
        return self._one("SELECT current_session_id FROM session_nodes WHERE session_key = ?", key) or ""

    def forked_at(self, key: str) -> float:
        """Return when a conversation was forked from another, or 0."""
        query = """SELECT min(session_windows.created_at) FROM session_windows JOIN session_nodes USING (session_key)
            WHERE session_key = ? AND fork_source_session_key IS NOT NULL"""
        return (self._one(query, key) or 0) / 1000

    def last_row_from(self, session: str, channel: str, chat: str) -> Row:
        """Return the latest message that came from a direct chat on a channel, or an empty row."""
        query = """SELECT conversation_id FROM conversations
            WHERE channel = ? AND kind = 'direct' AND ? IN (peer_id, native_channel_id, delivery_target)"""
        if not (name := self._one(query, channel, chat)):
            return {}
        query = """SELECT CAST(event_json AS BLOB) FROM transcript_events
            WHERE session_id = ? AND instr(event_json, ?) ORDER BY seq DESC LIMIT 1"""
        return _parsed(self._one(query, session, f'"conversationRef":"{name}"'), None)

    def check(self) -> None:
        """Run every query once, so that a layout which has changed raises."""
        list(self.rows("", 0, 0))
        for ask in (self.last, self.last_resets, self.current, self.forked_at):
            ask("")
        self.last_row_from("", "", "")

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or (None,))[0]


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """Open a database to read. Raises `UserError` if it is not as expected."""
    # With the gateway stopped there is no journal, and a reader would leave one behind.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=0.5)) as connection:
            yield Database(connection)
    except sqlite3.Error as error:
        cure = "If OpenClaw was upgraded, Phoenix may need an upgrade too."
        raise UserError(f"OpenClaw's conversations in {path} cannot be read: {error}. {cure}") from None


def _parsed(plain: bytes | None, packed: bytes | None) -> Row:
    try:
        data = zstd.ZstdDecompressor().decompress(packed, ROW_LIMIT) if packed else plain or b""
        return dict(json.loads(data.decode("utf-8", "replace")))
    except (zstd.ZstdError, *MISSHAPEN):
        return {}
